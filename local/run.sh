#!/usr/bin/env bash
# Serves the functions through sam local, on LocalStack and Valkey. Run it with make sam-local.
set -euo pipefail
cd "$(dirname "$0")/.."

trap 'kill $(jobs -p) 2>/dev/null || true; docker compose -f local/compose.yaml down' EXIT
docker compose -f local/compose.yaml up --detach --wait
sam build

keys=base64:$(bin/likes keygen 2>/dev/null | base64 | tr -d '\n')
options=(--docker-network likes --env-vars local/env.json --region us-east-1 --warm-containers LAZY --parameter-overrides "Jwks=$keys")
sam local start-lambda --port 3001 "${options[@]}" &
# sam local has no SQS trigger.
bin/likes trigger &
echo "The API will be at http://127.0.0.1:3000. bin/likes token --user ada makes a token."
sam local start-api --port 3000 "${options[@]}"
