packages:
  - packages/*

allowBuilds:
  esbuild: false
  koffi: false
  # Its install script only downloads a CUDA provider that we do not use, and fails offline.
  onnxruntime-node: false
  protobufjs: false

# Lets a script set a variable on Windows too.
shellEmulator: true
