// A new workspace's owner, calling the JSON API. It also has its `cookie`, and can fetch a `page`.

export async function newOwner(url) {
  const cookie = (await fetch(url)).headers.get("set-cookie").split(";")[0];
  const page = async (address) => (await fetch(new URL(address, url), { headers: { cookie } })).text();
  return Object.assign(callerWith(url, { cookie }), { cookie, page });
}

/** An assistant in that owner's workspace. */
export async function newHelper(url, owner) {
  return callerWith(url, { authorization: `Bearer ${(await owner("create_token", { name: "Helper" })).token}` });
}

function callerWith(url, headers) {
  return async (name, input = {}) => {
    const response = await fetch(`${url}/api/v1/${name}`, { method: "POST", headers, body: JSON.stringify(input) });
    const result = await response.json();
    if (!response.ok) throw new Error(`${name}: ${result.message}`, { cause: result });
    return result;
  };
}
