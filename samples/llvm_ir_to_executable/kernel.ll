; output[i] = input[i] * input[i] + i, for blocks of 256 threads. No HIP compiler made this.
target triple = "amdgcn-amd-amdhsa"

; What HIP calls blockIdx.x and threadIdx.x.
declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workitem.id.x()

; amdgpu_kernel stands for __global__. Address space 1 is global memory.
define amdgpu_kernel void @square_plus_index(ptr addrspace(1) %output, ptr addrspace(1) %input,
                                             i32 %count) {
entry:
  %block = call i32 @llvm.amdgcn.workgroup.id.x()
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %block, 256
  %i = add i32 %first, %thread
  %inside = icmp ult i32 %i, %count
  br i1 %inside, label %work, label %done

work:
  %source = getelementptr i32, ptr addrspace(1) %input, i32 %i
  %x = load i32, ptr addrspace(1) %source
  %square = mul i32 %x, %x
  %result = add i32 %square, %i
  %destination = getelementptr i32, ptr addrspace(1) %output, i32 %i
  store i32 %result, ptr addrspace(1) %destination
  br label %done

done:
  ret void
}
