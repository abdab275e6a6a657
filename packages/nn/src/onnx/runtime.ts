import type * as Onnx from "onnxruntime-web";

export interface OnnxRuntime {
  readonly name: string;
  readonly api: typeof Onnx;
}

let loading: Promise<OnnxRuntime> | undefined;

/** The native runtime, or the WebAssembly one where that optional package is absent. */
export function loadOnnxRuntime(): Promise<OnnxRuntime> {
  loading ??= import("onnxruntime-node").then(
    (api): OnnxRuntime => ({ name: "onnxruntime-node", api }),
    async (): Promise<OnnxRuntime> => ({ name: "onnxruntime-web", api: await import("onnxruntime-web") }),
  );
  return loading;
}
