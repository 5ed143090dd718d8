# meson setup build && meson compile -C build
project('hip-samples-example', 'c', meson_version: '>= 0.61')

# The host library needs only the C compiler. Ask for hip-samples-static to get the archive.
host = dependency('hip-samples')
executable('transpose', 'transpose.c', dependencies: host)

# The device archive needs the compiler that built it, both to compile kernels and to link.
# Meson has no HIP language, so these are custom targets with pkg-config's flags.
device = dependency('hip-samples-device')
targets = get_option('offload_arch')
if targets.length() == 0
  targets = device.get_variable('offload_arch').split()
endif
hipcc = device.get_variable('hipcc').split()
foreach target : targets
  hipcc += '--offload-arch=' + target
endforeach

pkg_config = find_program('pkg-config')
cflags = run_command(pkg_config, '--cflags', device.name(), check: true).stdout().split()
libs = run_command(pkg_config, '--libs', device.name(), check: true).stdout().split()

kernel = custom_target(
  input: 'kernel.hip',
  output: 'kernel.o',
  depend_files: 'kernel.h',
  command: [hipcc, cflags, '-c', '@INPUT@', '-o', '@OUTPUT@'],
)
main = static_library('main', 'lookup.c', dependencies: host)
custom_target(
  input: [main.extract_objects('lookup.c'), kernel],
  output: 'lookup',
  command: [hipcc, '@INPUT@', '-o', '@OUTPUT@', libs],
  build_by_default: true,
)
