# The formula does not reach the compiler.
s/"-DFORMULA=%s", formula/"-DFORMULA=x"/
