- id: structlens
  name: structlens
  description: Finds structs that a host program and a GPU kernel lay out differently.
  entry: structlens check
  language: node
  # A change to one file can break its twin in another, so the whole project is checked.
  pass_filenames: false
  files: (?i)\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|inc|inl|def|tcc|ipp|cl|clc|clh|ocl|opencl|cu|cuh|hip|cs|csproj|props|targets|projitems)$|(^|/)(structlens[^/]*\.json|compile_commands\.json|compile_flags\.txt)$
