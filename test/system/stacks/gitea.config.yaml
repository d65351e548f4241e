name: gitea
gateway: { keyHeader: X-API-Key }
backend: { keyHeader: X-Gateway-Secret, rewrite: { /api/v1: /api/v1 } }
# nginx only asks Gitea whether it knows the token. Gitea itself checks the scopes.
# Under Basic it answers 401 if the token happens to decode to a name and a password, and otherwise 403.
expect: { no-role: 403, missing-token: 403, wrong-scheme: [401, 403] }
parameters:
  {
    owner: team,
    org: team,
    repo: app,
    username: member,
    collaborator: member,
    index: 1,
    filepath: README.md,
    archive: main.zip,
  }
operations:
  GET /api/v1/version: { access: signed-in }
  GET /api/v1/orgs: { access: signed-in }
  POST /api/v1/markdown: { access: signed-in }
  POST /api/v1/markup: { access: signed-in }
  "GET /api/v1/gitignore/**": { access: signed-in }
  "GET /api/v1/label/**": { access: signed-in }
  "GET /api/v1/licenses/**": { access: signed-in }
  "GET /api/v1/settings/**": { access: signed-in }
  "* /api/v1/activitypub/**": { access: signed-in }
  "GET /api/v1/**/blocks/*": { parameters: { username: blocked } }
  "GET /api/v1/**/file-contents": { parameters: { body: '{"files":["README.md"]}' } }
  # These make a token only where there is none yet. The tests look for it in the reports.
  "GET /api/v1/**/registration-token": { changesNothing: true }
