/** Where a server is, and how to log in to it. */
export interface RedisAddress {
  socket: { host: string; port: number } | { path: string };
  /** For TLS, the name that the server's certificate must bear. */
  certifiedAs?: string;
  username?: string;
  password?: string;
  database?: number;
}

const FORM = 'redis://[[user]:password@]host[:port][/database], rediss://… for TLS, or unix://[[user]:password@]/path';
const SOCKET_HOST = 'socket';

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    throw new Error('the URL has a stray %: write it as %25');
  }
}

/** As for redis-cli, a lone word before the @ is the password. `URL` drops the colon that makes `name:@` a user. */
function loginOf(url: URL, text: string): Pick<RedisAddress, 'username' | 'password'> {
  const [username, password] = url.password || text.includes(':@') ? [url.username, url.password] : ['', url.username];
  return { username: decoded(username) || undefined, password: decoded(password) || undefined };
}

/** No error quotes the URL, since a password may stand anywhere in one that is malformed. */
export function parseRedisUrl(text: string): RedisAddress {
  // A URL can have a login only if it has a host.
  const hosted = text.replace(/^unix:\/\/(?:[^/]*@)?(?=\/)/i, `$&${SOCKET_HOST}`);
  const url = URL.canParse(hosted) ? new URL(hosted) : undefined;
  if (url && hosted !== text && url.search + url.hash === '') {
    return { socket: { path: decoded(url.pathname) }, ...loginOf(url, text) };
  }
  if (
    !url ||
    !/^rediss?:$/.test(url.protocol) ||
    !url.hostname ||
    !/^\/?\d*$/.test(url.pathname + url.search + url.hash)
  ) {
    throw new Error(`the URL must be ${FORM}, with any / ? # or @ in a password percent-encoded`);
  }
  const host = url.hostname.replace(/^\[|\]$/g, '');
  return {
    socket: { host, port: Number(url.port || 6379) },
    certifiedAs: url.protocol === 'rediss:' ? host : undefined,
    ...loginOf(url, text),
    database: url.pathname.length > 1 ? Number(url.pathname.slice(1)) : undefined,
  };
}

export function describeAddress({ socket }: RedisAddress): string {
  return 'path' in socket ? socket.path : `${socket.host}:${socket.port}`;
}
