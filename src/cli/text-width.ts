// The bundle has this in place of the package string-width, with which yargs lays out help. That package loads Unicode
// tables when it is imported, which takes a tenth of a short command's time. Our help has no wide characters or colour.

export default function textWidth(text: string): number {
  return text.length;
}
