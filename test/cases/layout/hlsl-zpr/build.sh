dxc -spirv -T cs_6_6 -Zpr "$1"
