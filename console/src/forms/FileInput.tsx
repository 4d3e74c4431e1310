import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

interface Props {
  label: string;
  accept: string;
  file: File | undefined;
  onFile: (file: File) => void;
}

export function FileInput({ label, accept, file, onFile }: Props): JSX.Element {
  return (
    <label class="drop">
      <input
        type="file"
        class="unseen"
        accept={accept}
        aria-label={label}
        onChange={(event) => {
          const chosen = event.currentTarget.files?.[0];
          // Cleared so that choosing the same file again, after editing it, fires a change event.
          event.currentTarget.value = "";
          if (chosen) {
            onFile(chosen);
          }
        }}
      />
      {file ? <strong>{file.name}</strong> : `Drop a ${accept} file here, or click to choose one`}
    </label>
  );
}

/** The file that was last dropped anywhere on the page, or chosen. */
export function useDroppedFile(onDrop: () => void): [File | undefined, (file: File | undefined) => void] {
  const [file, setFile] = useState<File>();
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(
        type,
        (event) => {
          if (event.dataTransfer?.types.includes("Files")) {
            event.preventDefault();
            document.body.classList.toggle("dragging", type === "dragover");
            if (type === "drop") {
              setFile(event.dataTransfer.files[0]);
              onDrop();
            }
          }
        },
        { signal: listening.signal },
      );
    }
    return () => listening.abort();
  }, [onDrop]);
  return [file, setFile];
}
