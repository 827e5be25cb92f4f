import { render } from 'preact';
import { followAddress } from './address.js';
import { App } from './parts/app.js';
import { Session } from './session.js';

const session = new Session();
render(<App session={session} />, document.getElementById('lab')!);
followAddress(session);
