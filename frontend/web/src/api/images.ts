import { t } from "../i18n";
import { reply } from "./client";
import type { Image } from "./types";

/** A record, so that the compiler holds it to the server's list. */
const ACCEPTED: Record<Image["media_type"], true> = {
  "image/png": true,
  "image/jpeg": true,
  "image/gif": true,
  "image/webp": true,
};

export const IMAGE_TYPES = Object.keys(ACCEPTED);

export async function readImage(file: File): Promise<Image> {
  if (!IMAGE_TYPES.includes(file.type)) throw new Error(t("composer.notImage", { name: file.name }));
  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
  return { media_type: file.type as Image["media_type"], data: url.slice(url.indexOf(",") + 1) };
}

export async function downloadImage(url: string): Promise<Image> {
  const blob = await reply(fetch(url).then(async (response) => ({ response, data: await response.blob() })));
  return readImage(new File([blob], url, { type: blob.type }));
}
