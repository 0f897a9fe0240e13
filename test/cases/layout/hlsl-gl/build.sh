dxc -spirv -T cs_6_6 -fvk-use-gl-layout "$1"
