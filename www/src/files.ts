// Opens the files that the user chooses or drops, and saves files as downloads.

import { engine } from './engine';

/**
 * Files above this size are refused before they are loaded into memory. It exceeds the engine's limit of 24 MB even for
 * UTF-16, so the engine still makes the exact check.
 */
const MAX_BYTES = 48e6;

export async function decode(buffer: ArrayBuffer): Promise<string> {
  return (await engine()).decode(new Uint8Array(buffer));
}

/** Several files become one text, each under a line with its name. `src/read/files.rs` reads them apart again. */
export async function readFiles(files: File[]): Promise<{ name: string; text: string }> {
  if (files.reduce((bytes, file) => bytes + file.size, 0) > MAX_BYTES) {
    throw new Error('That is too large to open: loopscope reads up to 24 MB of text.');
  }
  const read = async (file: File) => decode(await file.arrayBuffer());
  const [first, ...others] = files;
  if (first && others.length === 0) return { name: first.name, text: await read(first) };
  // A folder or a file that has vanished cannot be read. It is listed as empty, which the reader reports.
  const listed = async (file: File) => `==> ${file.name} <==\n${(await read(file).catch(() => '')).trimEnd()}\n`;
  return { name: `${first?.name} and ${others.length} more`, text: (await Promise.all(files.map(listed))).join('\n') };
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

/** Browsers refuse a canvas with a longer side or a larger area. */
const [MAX_SIDE, MAX_PIXELS] = [16_384, 8192 ** 2];
/** Below this scale the text of a picture cannot be read. */
const LEAST_SCALE = 0.6;

/**
 * Saves an SVG picture as a PNG of twice its size, so that it stays sharp on a slide. A large picture gets a smaller scale.
 */
export async function savePng(name: string, svg: string): Promise<void> {
  const [width = 0, height = 0] = /width="(\d+)" height="(\d+)"/.exec(svg)?.slice(1).map(Number) ?? [];
  const scale = Math.min(2, MAX_SIDE / width, MAX_SIDE / height, Math.sqrt(MAX_PIXELS / (width * height)));
  if (scale < LEAST_SCALE) {
    throw new Error(`At ${width} × ${height} pixels, the picture is too large for a readable PNG. Export it as SVG.`);
  }
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: 'image/svg+xml' }));
  try {
    await image.decode();
    const canvas = new OffscreenCanvas(scale * width, scale * height);
    canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
    save(name, await canvas.convertToBlob());
  } catch (cause) {
    throw new Error('The browser could not make a PNG of this picture. Export it as SVG.', { cause });
  } finally {
    URL.revokeObjectURL(image.src);
  }
}
