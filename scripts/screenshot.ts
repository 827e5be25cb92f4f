// Remakes docs/images/lab.png from the built page. Run `npm run build` first; it needs Chromium.
import { writeLink } from '../page/link.js';
import { launchChromium, press, serveLab, settled } from '../test/page/browser.js';

// A scan is under way, the table is growing, and a read is about to move a bucket.
const lines = ['MSET apple 1 pear 2 plum 3 fig 4', 'SCAN 0 COUNT 1', 'SET lime 5', 'GET apple'];
const link = await writeLink({ seed: 77, lines, done: 3, step: 2 });

const [lab, browser] = await Promise.all([serveLab(), launchChromium()]);
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 682 } });
  await page.goto(`${lab.url}#${link}`);
  await settled(page);
  await page.getByText('Take a lesson').click();
  await press(page, 'Step');
  await page.locator('.departed').first().waitFor();
  await page.screenshot({ path: 'docs/images/lab.png', animations: 'disabled' });
} finally {
  await Promise.all([browser.close(), lab.stop()]);
}
