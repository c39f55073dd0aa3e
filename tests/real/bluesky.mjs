// Starts a PLC directory, a PDS and an AppView, seeds them as the JSON on standard input says, prints the accounts'
// DIDs, and serves until SIGTERM. Run it in the folder where @atproto/dev-env is installed.
import { text } from 'node:stream/consumers'
import { TestNetwork } from '@atproto/dev-env'

const plan = JSON.parse(await text(process.stdin))
const network = await TestNetwork.create({
  dbPostgresSchema: 'walk',
  plc: { port: 2582 },
  pds: { port: 2583 },
  bsky: { port: 2584 },
})
process.on('SIGTERM', () => network.close().finally(() => process.exit(0)))

const agents = []
for (const handle of plan.handles) {
  const agent = network.pds.getAgent()
  await agent.createAccount({ handle, email: `${handle}@example.com`, password: plan.password })
  agents.push(agent)
}
const dids = agents.map((agent) => agent.assertDid)

// Follows with equal times tie in the server's cursor, and paging then drops some.
let clock = Date.parse('2024-01-01T00:00:00Z')
const creation = (collection, value, rkey) => ({
  $type: 'com.atproto.repo.applyWrites#create',
  collection,
  rkey,
  value: { $type: collection, createdAt: new Date((clock += 1000)).toISOString(), ...value },
})
const optOut = { $type: 'com.atproto.label.defs#selfLabels', values: [{ val: '!no-unauthenticated' }] }

for (const [account, agent] of agents.entries()) {
  const ties = (collection, pairs) =>
    pairs.filter(([from]) => from === account).map(([, to]) => creation(collection, { subject: dids[to] }))
  const profile = { description: `about ${account}`, labels: account === plan.opted_out ? optOut : undefined }
  const writes = [
    creation('app.bsky.actor.profile', profile, 'self'),
    ...ties('app.bsky.graph.follow', plan.follows),
    ...ties('app.bsky.graph.block', plan.blocks),
  ]
  await agent.com.atproto.repo.applyWrites({ repo: dids[account], writes })
}
await network.processAll(300000)

await agents[plan.deactivated].com.atproto.server.deactivateAccount({})
await network.bsky.ctx.dataplane.takedownActor({ did: dids[plan.suspended] })
await network.pds
  .getAgent()
  .com.atproto.admin.deleteAccount(
    { did: dids[plan.deleted] },
    { encoding: 'application/json', headers: network.pds.adminAuthHeaders() },
  )
await network.processAll(300000)
console.log(JSON.stringify(dids))
