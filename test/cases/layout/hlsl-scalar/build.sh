dxc -spirv -T cs_6_6 -fvk-use-scalar-layout "$1"
