// A new workspace's owner, calling the JSON API.

export async function newOwner(url) {
  return callerWith(url, { cookie: (await fetch(url)).headers.get("set-cookie").split(";")[0] });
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
