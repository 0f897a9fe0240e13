dxc -spirv -T cs_6_6 -fvk-use-dx-layout "$1"
