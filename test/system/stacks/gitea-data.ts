// What Gitea holds at the start of a test, and how to read it back.

const REPO = '/repos/team/app';
const base64 = (text) => Buffer.from(text).toString('base64');

/** Creates what gitea.config.yaml's parameters name. Each argument calls the API as that user. */
export async function seed({ admin, member, outsider }) {
  await admin('POST', '/orgs', { username: 'team' });
  await admin('POST', '/orgs/team/repos', { name: 'app', default_branch: 'main', auto_init: true });
  const [owners] = await admin('GET', '/orgs/team/teams');
  await admin('PUT', `/teams/${owners.id}/members/member`);
  await admin('PUT', `${REPO}/collaborators/member`, { permission: 'write' });
  await member('PUT', '/orgs/team/public_members/member');
  await member('POST', '/user/repos', { name: 'private', private: true, auto_init: true });

  await admin('POST', `${REPO}/contents/.editorconfig`, { content: base64('[*]\ncharset = utf-8\n') });
  await admin('POST', `${REPO}/contents/change.txt`, { content: base64('A change\n'), new_branch: 'change' });
  // Number 1 is a pull request, so that one `index` suits issues as well.
  await admin('POST', `${REPO}/pulls`, { title: 'A change', base: 'main', head: 'change' });
  await outsider('POST', `${REPO}/issues`, { title: 'A question' });
  await admin('POST', `${REPO}/releases`, { name: 'One', tag_name: 'v1' });
  await admin('POST', `${REPO}/wiki/new`, { title: 'Home', content_base64: base64('A page\n') });
  for (const path of ['starred/team/app', 'following/member', 'blocks/blocked']) await admin('PUT', `/user/${path}`);
  await admin('PUT', '/orgs/team/blocks/blocked');
}

/** Gitea refuses this until it has checked the branch, in the background. */
export function merge(admin) {
  return admin('POST', `${REPO}/pulls/1/merge`, { Do: 'merge' });
}

/** The fields of each list that only a write changes. */
const LISTS = {
  '/admin/users': ['id', 'login', 'email', 'full_name', 'is_admin', 'active', 'prohibit_login', 'visibility'],
  '/admin/orgs': ['id', 'name', 'full_name', 'description', 'visibility'],
  '/admin/emails': ['email', 'username'],
  '/user/repos': ['id', 'full_name', 'description', 'private', 'archived', 'default_branch', 'topics'],
  '/users/member/repos': ['id', 'full_name', 'description', 'private', 'archived'],
  '/user/starred': ['full_name'],
  '/user/subscriptions': ['full_name'],
  '/user/following': ['login'],
  '/user/blocks': ['login'],
  '/user/keys': ['title'],
  '/user/applications/oauth2': ['name'],
  '/orgs/team/blocks': ['login'],
  '/orgs/team/members': ['login'],
  '/orgs/team/public_members': ['login'],
  '/orgs/team/teams': ['name', 'description', 'permission'],
  '/orgs/team/labels': ['name'],
  [`${REPO}/collaborators`]: ['login'],
  [`${REPO}/branches`]: ['name', 'protected'],
  [`${REPO}/branch_protections`]: ['rule_name'],
  [`${REPO}/tag_protections`]: ['name_pattern'],
  [`${REPO}/commits`]: ['sha'],
  [`${REPO}/tags`]: ['name', 'id'],
  [`${REPO}/releases`]: ['name', 'tag_name', 'body'],
  [`${REPO}/issues?state=all`]: ['number', 'title', 'body', 'state', 'is_locked', 'labels', 'due_date', 'pin_order'],
  [`${REPO}/issues/comments`]: ['body'],
  [`${REPO}/labels`]: ['name'],
  [`${REPO}/milestones?state=all`]: ['title'],
  [`${REPO}/wiki/pages`]: ['title'],
};

export async function snapshot(admin) {
  const lists = {};
  for (const [path, fields] of Object.entries(LISTS)) {
    const records = (await admin('GET', path)) ?? [];
    lists[path] = records.map((record) => JSON.stringify(record, fields)).sort();
  }
  return lists;
}
