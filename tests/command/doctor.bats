#!/usr/bin/env bats
# hip-samples doctor, on made-up device trees and under hip-sim.
# shellcheck disable=SC2016,SC2154 # scripts expand their own variables; helpers set ours

load ../common
load fakes

setup() {
    root=$BATS_TEST_TMPDIR/root
    topology=$root/sys/class/kfd/kfd/topology
    mkdir -p "$root/dev/dri"
}

# Takes the gfx_target_version of each GPU. LINK_FLAGS are those of its PCIe link.
make_driver() {
    mkdir -p "$topology/nodes/0"
    echo 1 >"$topology/generation_id"
    printf 'cpu_cores_count 8\nsimd_count 0\n' >"$topology/nodes/0/properties"
    touch "$root/dev/kfd"
    local node=0 version
    for version; do
        node=$((node + 1))
        mkdir -p "$topology/nodes/$node/io_links/0"
        printf 'simd_count 16\ngfx_target_version %s\ndrm_render_minor %s\n' \
            "$version" $((127 + node)) >"$topology/nodes/$node/properties"
        echo "flags ${LINK_FLAGS:-1}" >"$topology/nodes/$node/io_links/0/properties"
        touch "$root/dev/dri/renderD$((127 + node))"
    done
}

doctor() {
    faked doctor --root "$root" "$@"
}

# Prints a Perl expression about $r, the report in the last run's output.
from_json() {
    perl -MJSON::PP -0777 -ne "\$r = decode_json(\$_); print $1" <<<"$output"
}

@test "a healthy machine: driver, runtime, GPU, targets, and status 0" {
    setup_fakes
    make_driver 90010
    mkdir -p "$root/sys/module/amdgpu"
    echo 6.8.5 >"$root/sys/module/amdgpu/version"
    run -0 doctor
    output_has "amdgpu 6.8.5" "HIP 6.4.43482" "built for  $HIP_OFFLOAD_ARCH" \
        "Fake GPU, $built, wave size 64" "kernel passed, wave passed, printf passed" "HIP works."
}

@test "no /dev/kfd: no card, no driver, or no device in the container" {
    setup_fakes
    FAKE_GPUS='' run -77 doctor
    output_has "shows no AMD GPU" "hip-samples run --sim"

    local card=$root/sys/bus/pci/devices/0000:03:00.0
    mkdir -p "$card"
    echo 0x1002 >"$card/vendor"
    echo 0x030000 >"$card/class"
    FAKE_GPUS='' run -77 doctor
    output_has "driver is not loaded" "sudo modprobe amdgpu"

    make_driver 90010
    rm "$root/dev/kfd"
    FAKE_GPUS='' run -77 doctor
    output_has "/dev/kfd is missing, as in a container" "--device=/dev/kfd"
}

@test "a driver with no GPU, and a container with no render node" {
    setup_fakes
    make_driver
    FAKE_GPUS='' run -77 doctor
    output_has "took no GPU" "firmware-amd-graphics"
    make_driver 90010
    rm "$root/dev/dri/renderD128"
    FAKE_GPUS='' run -77 doctor
    output_has "/dev/dri/renderD128 is missing" "--device=/dev/dri"
}

@test "permission denied names the node's own group" {
    setup_fakes
    make_driver 90010
    local as_user=() group=video
    if [ "$(id -u)" -eq 0 ]; then
        # Root without the capability to pass over permissions is as good as a user.
        as_user=(setpriv --bounding-set=-dac_override --clear-groups)
        "${as_user[@]}" true && chown "daemon:$group" "$root/dev/kfd" || skip "cannot drop root"
    else
        group=$(id -gn)
    fi
    chmod 060 "$root/dev/kfd"
    FAKE_GPUS='' LD_PRELOAD=$fakes/runtime.so \
        run -77 "${as_user[@]}" "$fakes/hip-samples" doctor --root "$root"
    output_has "/dev/kfd: permission denied" "$group"
}

@test "missing PCIe atomics are a warning, and a hanging printf is a problem" {
    setup_fakes
    LINK_FLAGS=13 make_driver 90010
    run -0 doctor
    output_has "warning    the GPU at /dev/dri/renderD128 has no PCIe atomics"
    fake_sample hello_world 'exec sleep 60'
    run -1 doctor --timeout 1
    output_has "kernel passed, wave passed, printf failed" "device printf failed: timed out"
}

@test "a wrong result shows its first index and both values" {
    setup_fakes
    make_driver 90010
    local wrong='echo "not ok 1 - transposes"; echo "# first wrong index 5: expected 1, got 2"; exit 1'
    fake_sample shfl "$wrong"
    run -1 doctor
    output_has "kernel passed, wave failed" "another wave size"
    fake_sample MatrixTranspose "$wrong"
    run -1 doctor
    output_has "kernel failed, wave not run" "first wrong index 5: expected 1, got 2" \
        "hipGetLastError"
}

@test "a crash or hang of the runtime is a finding that blames an integrated GPU" {
    setup_fakes
    make_driver 100306 90010
    FAKE_GPUS=crash run -1 doctor
    output_has "signal 11" "integrated gfx1036" "export ROCR_VISIBLE_DEVICES=1"
    FAKE_GPUS=hang run -1 doctor --timeout 1
    output_has "timed out after 1 s while starting"
}

@test "an integrated GPU with no code is to be hidden" {
    setup_fakes
    needs_unbuilt_target gfx1036
    make_driver 100306 90010
    FAKE_GPUS="gfx1036 $built" run -1 doctor
    output_has "no code for GPU 0 (an integrated gfx1036)" "export HIP_VISIBLE_DEVICES=1" \
        "kernel passed"
}

@test "an override is reported, with a warning if the instruction sets differ" {
    setup_fakes
    make_driver 100301
    HSA_OVERRIDE_GFX_VERSION=10.3.0 run -0 doctor
    output_has "HSA_OVERRIDE_GFX_VERSION=10.3.0 makes every GPU pass for a gfx1030"
    output_lacks warning
    HSA_OVERRIDE_GFX_VERSION=9.0.10 run -0 doctor
    output_has "warning    gfx1031 and gfx90a have different instruction sets"
    HSA_OVERRIDE_GFX_VERSION=gfx1030 run -1 doctor
    output_has "not a version"
}

@test "a setting that hides every GPU is named" {
    setup_fakes
    make_driver 90010
    FAKE_GPUS='' ROCR_VISIBLE_DEVICES=7 run -77 doctor
    output_has "unset ROCR_VISIBLE_DEVICES"
}

@test "a GPU that the runtime passes over is named" {
    setup_fakes
    make_driver 120001
    FAKE_GPUS='' run -77 doctor
    output_has "problem    the driver has a gfx1201, which the runtime does not use"
    run -0 doctor
    output_has "warning    the driver has a gfx1201"
    make_driver 0
    FAKE_GPUS='' run -77 doctor
    output_has "hipErrorNoDevice"
}

@test "--json has the same facts, and any setting stays text" {
    setup_fakes
    needs_json
    make_driver 90010
    HSA_OVERRIDE_GFX_VERSION=$'"}\\\n\xff' run -1 doctor --json
    [ "$(from_json '"@$r{qw(ok status)} $$r{gpus}[0]{probes}{kernel}"')" = "0 1 passed" ]
    [ "$(from_json '$$r{findings}[0]{id}')" = override-malformed ]
    [[ $(from_json '$$r{findings}[0]{cause}') == *$'"}\\\n?'* ]]
}

@test "under hip-sim, real kernels run and the GPU is called simulated" {
    needs_simulator
    run -0 hip-sim --gpu "$target" hip-samples doctor
    output_has "driver     hip-sim (simulated)" "kernel passed, wave passed, printf passed" \
        "HIP works on the simulated GPU"
}

@test "under hip-sim, the override is suggested for an equivalent GPU, and works" {
    needs_simulator
    needs_target gfx1030
    needs_unbuilt_target gfx1031
    run hip-sim --gpu gfx1031 hip-samples doctor
    [[ $output != *"kernel passed"* ]] || skip "this runtime needs no override"
    [ "$status" -eq 77 ]
    output_has "export HSA_OVERRIDE_GFX_VERSION=10.3.0"
    HSA_OVERRIDE_GFX_VERSION=10.3.0 run -0 hip-sim --gpu gfx1031 hip-samples doctor
    output_has "kernel passed" "pass for a gfx1030"
}

@test "under hip-sim, no override is suggested for another instruction set" {
    needs_simulator
    needs_unbuilt_target gfx904
    run -77 hip-sim --gpu gfx904 hip-samples doctor
    output_has "--with-offload-arch=gfx904"
    output_lacks HSA_OVERRIDE
}
