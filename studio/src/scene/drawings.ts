// Picture files as formations' shapes.

export const isDrawing = (file: string) => /\.(svg|png|jpe?g)$/i.test(file);

export const drawingShape = (file: string) => ({
  kind: /\.svg$/i.test(file) ? "svg" : "image",
  file,
});
