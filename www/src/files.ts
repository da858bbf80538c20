// Opens the files that the user chooses or drops, and saves files as downloads.

import { engine } from './engine';

/**
 * Files above this size are refused before they are loaded into memory. It exceeds the engine's limit of 20 MB even for
 * UTF-16, so the engine still makes the exact check.
 */
const MAX_BYTES = 48e6;

export async function decode(buffer: ArrayBuffer): Promise<string> {
  return (await engine()).decode(new Uint8Array(buffer));
}

/** Joins the files into one text, in which each becomes its own procedure or region. */
export async function readFiles(files: File[]): Promise<string> {
  if (files.reduce((bytes, file) => bytes + file.size, 0) > MAX_BYTES) {
    throw new Error('That is too large to open: loopscope reads up to 20 MB of text.');
  }
  const texts = await Promise.all(files.map(async (file) => decode(await file.arrayBuffer())));
  return texts.join('\n');
}

export function chooseFiles(open: (files: File[]) => void): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  input.onchange = () => open([...(input.files ?? [])]);
  input.click();
}

export function acceptDrops(area: HTMLElement, accepts: () => boolean, open: (files: File[]) => void): void {
  const handle = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files') || !accepts()) return;
    event.preventDefault();
    area.classList.toggle('dropping', event.type === 'dragover');
    if (event.type === 'drop') open([...event.dataTransfer.files]);
  };
  for (const type of ['dragover', 'dragleave', 'drop'] as const) area.addEventListener(type, handle);
}

export function save(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Saves an SVG picture as a PNG of twice its size, so that it stays sharp on a slide. */
export async function savePng(name: string, svg: string): Promise<void> {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: 'image/svg+xml' }));
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  save(name, await canvas.convertToBlob());
}
