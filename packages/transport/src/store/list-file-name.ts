/** At four bytes each, this leaves room under the common limit of 255 for an extension and a " (2)". */
const LONGEST_STEM = 60;
/** Separators, what Windows forbids, and what can make a name read as another. */
const UNSAFE = /[\s/\\<>:"|?*\p{Cc}\p{Cs}\p{Bidi_Control}]+/gu;
const WINDOWS_DEVICE = /^(?=(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$))/i;

/** A name that is neither hidden, a path, an option nor a device. */
export function fileNameOf(title: string, extension: string): string {
  const characters = [...title.replace(UNSAFE, " ").replace(/^[ .~-]+/, "")];
  const stem = characters
    .slice(0, LONGEST_STEM)
    .join("")
    .replace(/[ .…]+$/, "")
    .replace(WINDOWS_DEVICE, "_");
  return `${stem || "conversation"}.${extension}`;
}
