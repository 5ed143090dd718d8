# Each thread stops after its first element.
s/i < count; i \+= stride/i < count \&\& i < stride; i += stride/
