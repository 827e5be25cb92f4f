import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { writeAddress } from '../address.js';
import type { Session } from '../session.js';

export function Header({ session }: { session: Session }): VNode {
  return (
    <header>
      <h1>Keyspace lab</h1>
      <button type="button" onClick={() => goHome(session)}>
        Lessons
      </button>
      <label>
        Seed{' '}
        <input
          key={session.script.seed}
          type="number"
          required
          min={0}
          max={2 ** 32 - 1}
          defaultValue={session.script.seed}
          onChange={({ currentTarget: input }) => {
            if (input.reportValidity()) session.reseed(input.valueAsNumber);
          }}
        />
      </label>
      <CopyLink session={session} />
      <ThemeSwitch />
    </header>
  );
}

/** Through the address, so that the browser's Back returns to what was there. */
function goHome(session: Session): void {
  if (location.hash === '') session.startAfresh(session.script.seed);
  else location.hash = '';
}

function CopyLink({ session }: { session: Session }): VNode {
  const [copied, setCopied] = useState<Pick<Session, 'script' | 'position'>>();
  async function copy(): Promise<void> {
    let message: string | undefined;
    await writeAddress(session).catch((error: Error) => (message = error.message));
    try {
      if (message === undefined) await navigator.clipboard.writeText(location.href);
    } catch {
      message = 'The browser does not let this page copy. The link is in the address bar.';
    }
    if (message === undefined) setCopied({ script: session.script, position: session.position });
    else session.update({ message });
  }
  return (
    <button type="button" aria-live="polite" onClick={copy}>
      {copied?.script === session.script && copied.position === session.position ? '✓ Copied' : 'Copy link'}
    </button>
  );
}

function ThemeSwitch(): VNode {
  const [isFlipped, setFlipped] = useState(false);
  const isDark = matchMedia('(prefers-color-scheme: dark)').matches !== isFlipped;
  useEffect(() => {
    document.documentElement.style.colorScheme = isFlipped ? (isDark ? 'dark' : 'light') : '';
  }, [isFlipped, isDark]);
  return (
    <button type="button" onClick={() => setFlipped(!isFlipped)}>
      {isDark ? 'Light' : 'Dark'}
    </button>
  );
}
