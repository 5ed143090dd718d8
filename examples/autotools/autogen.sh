#!/bin/sh
# Takes hip.m4 and hip.am from the installed hip-samples and writes configure.
# Then: ./configure && make
set -eu
cd "$(dirname "$0")"
mkdir -p m4
cp "$(pkg-config --variable=autoconf_macro hip-samples)" m4/hip.m4
cp "$(pkg-config --variable=automake_rules hip-samples)" m4/hip.am
autoreconf --install
