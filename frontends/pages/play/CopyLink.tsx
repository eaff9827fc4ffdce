import { useRef, useState } from 'react';

export function CopyLink({ name, href }: { name: string; href: string }) {
  const input = useRef<HTMLInputElement>(null);
  const [isCopied, setCopied] = useState(false);
  const copy = async () => {
    input.current?.select();
    // A page that is served over plain HTTP has no navigator.clipboard.
    setCopied(await (navigator.clipboard?.writeText(href).then(() => true, () => false) ?? false) || document.execCommand('copy'));
  };
  return (
    <div className="list link">
      <label><span>{name}</span><input ref={input} readOnly value={href} /></label>
      <button type="button" aria-live="polite" onClick={() => void copy()} onBlur={() => setCopied(false)}>{isCopied ? 'Copied' : 'Copy'}</button>
    </div>
  );
}
