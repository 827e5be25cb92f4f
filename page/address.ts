// Keeps the address bar and the session in step, so that the address is always a link to the picture.
import { findLesson } from '../src/lab/lessons/index.js';
import { readLink, writeLink } from './link.js';
import { FIRST_SEED, type Session } from './session.js';

const LESSON = 'lesson=';
/** Browsers limit how often a page may rewrite its address. */
const QUIET_MS = 300;

export function lessonHref(name: string): string {
  return `#${LESSON}${name}`;
}

export function followAddress(session: Session): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  session.changed.add(() => {
    clearTimeout(timer);
    // An address that was refused stays, so that it can be mended. One that would be too long is refused on copying.
    if (!session.isBusy && !session.message) timer = setTimeout(() => writeAddress(session).catch(() => {}), QUIET_MS);
  });
  addEventListener('hashchange', ({ newURL }) => {
    clearTimeout(timer);
    void readAddress(session, newURL);
  });
  void readAddress(session, location.href);
}

/** Throws if no link can hold the session, and then leaves an address that claims nothing. */
export async function writeAddress({ replay }: Session): Promise<void> {
  const before = location.href;
  const address = new URL(before);
  address.hash = '';
  try {
    if (replay.lines.length > 0 || replay.lesson || replay.seed !== FIRST_SEED) address.hash = await writeLink(replay);
  } finally {
    if (location.href === before) history.replaceState(null, '', address);
  }
}

async function readAddress(session: Session, address: string): Promise<void> {
  const link = new URL(address).hash.slice(1);
  const lesson = findLesson(link.slice(LESSON.length));
  try {
    if (link === '') session.startAfresh(FIRST_SEED);
    else if (!link.startsWith(LESSON)) session.open(await readLink(link));
    else if (lesson) session.turnTo({ name: lesson.name, stage: 0 });
    else throw new Error('This link names a lesson that the lab does not have.');
  } catch (error) {
    // What the user was doing is kept.
    if (!session.timeline) session.startAfresh(FIRST_SEED);
    session.update({ message: (error as Error).message });
  }
}
