import { type Config, type Count, configure, type LikeButton } from "@likes/likes/react";
import { useEffect, useRef, useState } from "react";

interface PostProps {
  api: string;
  token?: string;
  id: string;
  /** What the server read as it rendered the page, by the client's count() and config(). The button works without them. */
  likes?: Count;
  config?: Config;
}

export function Post({ api, token, id, likes, config }: PostProps) {
  const [thanks, setThanks] = useState(false);
  const button = useRef<LikeButton>(null);
  useEffect(() => configure({ api, token }), [api, token]);
  // Without server rendering, onlike-change={…} will do. React 19 does not attach it to an element that it hydrates.
  useEffect(() => {
    const unmounted = new AbortController();
    const { signal } = unmounted;
    button.current?.addEventListener("like-change", ({ detail }) => setThanks(detail.reaction !== null), { signal });
    return () => unmounted.abort();
  }, []);
  return (
    <p>
      {config && <meta name="likes-config" content={JSON.stringify(config)} />}
      <like-button ref={button} type="post" item={id} state={JSON.stringify(likes)} live />
      {thanks && "Thank you!"}
    </p>
  );
}
