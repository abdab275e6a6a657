packages:
  - packages/*

allowBuilds:
  esbuild: false
  koffi: false
  # Its install script only downloads a CUDA provider that we do not use, and fails offline.
  onnxruntime-node: false
  protobufjs: false
