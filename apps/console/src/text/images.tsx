import type { Part } from "@threadkeep/contract";

type Image = Extract<Part, { type: "image" }>;

export function Images({ images = [], from }: { images?: Image[]; from: string }) {
  return images.map(({ mimeType, data }, at) => (
    <img key={at} className="picture" src={`data:${mimeType};base64,${data}`} alt={`Sent by ${from}`} />
  ));
}
