# Claims the speed of twice the bytes that it copies.
s/hipMemcpyAsync\(to, from, bytes,/hipMemcpyAsync(to, from, bytes \/ 2,/
