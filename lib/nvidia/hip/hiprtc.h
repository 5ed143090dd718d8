/* The hiprtc names that hip-samples uses, mapped onto NVRTC's. For NVIDIA GPUs only. */
#ifndef HIPS_NVIDIA_HIPRTC_H
#define HIPS_NVIDIA_HIPRTC_H

#include <nvrtc.h>

#define HIPRTC_SUCCESS NVRTC_SUCCESS
#define hiprtcProgram nvrtcProgram
#define hiprtcResult nvrtcResult
#define hiprtcCompileProgram nvrtcCompileProgram
#define hiprtcCreateProgram nvrtcCreateProgram
#define hiprtcDestroyProgram nvrtcDestroyProgram
#define hiprtcGetErrorString nvrtcGetErrorString
#define hiprtcGetProgramLog nvrtcGetProgramLog
#define hiprtcGetProgramLogSize nvrtcGetProgramLogSize
/* The code is PTX, which the driver finishes for the GPU when it is loaded. */
#define hiprtcGetCode nvrtcGetPTX
#define hiprtcGetCodeSize nvrtcGetPTXSize

#endif
