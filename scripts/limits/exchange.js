import { request } from 'node:http';

/** With the young generation and buffers, this heap is what fits a 512 MiB container, if glibc gives freed buffers back. */
export const CAPPED = { NODE_OPTIONS: '--max-old-space-size=256', MALLOC_MMAP_THRESHOLD_: '65536' };

const PIECE_BYTES = 256 * 1024;

/** Like curl, it stops sending once the server has answered. */
export function exchange(url, { path, body, chunked = false }) {
  const bytes = Buffer.from(body);
  const headers = {
    connection: 'keep-alive',
    'content-type': 'application/json',
    ...(!chunked && { 'content-length': bytes.length }),
  };
  return new Promise((resolve, reject) => {
    let answered = false;
    const outgoing = request(url + path, { method: 'POST', headers, agent: false }, (response) => {
      answered = true;
      response.toArray().then((chunks) => {
        resolve({ status: response.statusCode, headers: response.headers, text: Buffer.concat(chunks).toString() });
        outgoing.destroy();
      }, reject);
    });
    outgoing.on('error', (error) => answered || reject(error));
    const sendFrom = (at) => {
      if (answered) return;
      if (at >= bytes.length) outgoing.end();
      else outgoing.write(bytes.subarray(at, at + PIECE_BYTES), () => setImmediate(sendFrom, at + PIECE_BYTES));
    };
    sendFrom(0);
  });
}
