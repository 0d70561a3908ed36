import { type Config, type Count, configure } from "@likes/likes/react";
import { useEffect, useState } from "react";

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
  useEffect(() => configure({ api, token }), [api, token]);
  return (
    <p>
      {config && <meta name="likes-config" content={JSON.stringify(config)} />}
      <like-button
        type="post"
        item={id}
        state={JSON.stringify(likes)}
        live
        onlike-change={(event) => setThanks(event.detail.reaction !== null)}
      />
      {thanks && "Thank you!"}
    </p>
  );
}
