// Writes docs/compatibility.md from the command declarations and the recorded list of Redis's commands.
import { writeFileSync } from 'node:fs';
import { compatibilityPage } from './compatibility-page.js';

writeFileSync(new URL('../docs/compatibility.md', import.meta.url), compatibilityPage());
