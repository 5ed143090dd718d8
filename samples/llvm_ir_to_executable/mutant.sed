# The IR adds where it should multiply.
s/%square = mul/%square = add/
