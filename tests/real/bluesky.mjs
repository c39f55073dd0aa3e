// Starts a PDS, an AppView and npm's PLC directory, seeds them as the JSON on standard input says, prints the accounts'
// DIDs, and serves until SIGTERM. Run it in the folder where @atproto/dev-env is installed.
import { text } from 'node:stream/consumers'
import { Secp256k1Keypair } from '@atproto/crypto'
import { TestNetwork, TestPlc } from '@atproto/dev-env'
import { Client } from '@did-plc/lib'
import { Database } from '@did-plc/server'

const plan = JSON.parse(await text(process.stdin))

// npm's directory predates sequence numbers. It exports its log from PostgreSQL, and nothing at all from memory.
const db = Database.postgres({ url: process.env.DB_POSTGRES_URL, schema: 'older' })
await db.migrateToLatestOrThrow()
const older = await TestPlc.create({ port: 2581, db })
await TestPlc.create({ port: 2580 })

// TestNetwork has no setting for a directory that runs already.
const directory = new Client(plan.directory?.replace('127.0.0.1', 'localhost') ?? older.url)
TestPlc.create = async () => ({ url: directory.url, getClient: () => directory, close: async () => {} })
const network = await TestNetwork.create({
  dbPostgresSchema: 'walk',
  pds: { port: 2583 },
  bsky: { port: 2584 },
})
process.on('SIGTERM', () => network.close().finally(() => process.exit(0)))
const services = (await network.pds.getAgent().com.atproto.sync.listRepos()).data.repos.map((repo) => repo.did)

// Identities without an account, which claim the same PDS as those with one. Some are renamed, some are ended.
const signer = await Secp256k1Keypair.create()
async function addJunk(burst) {
  for (let n = 0; n < plan.junk_in_a_burst; ++n) {
    const keys = { signingKey: signer.did(), rotationKeys: [signer.did()], signer }
    const did = await directory.createDid({ ...keys, handle: `junk${burst}-${n}.test`, pds: network.pds.url })
    if (n % 5 === 0) await directory.updateHandle(did, signer, `renamed${burst}-${n}.test`)
    if (n % 7 === 0) await directory.tombstone(did, signer)
  }
}

const agents = []
for (const [account, handle] of plan.handles.entries()) {
  if (plan.junk_before.includes(account)) await addJunk(account)
  const agent = network.pds.getAgent()
  await agent.createAccount({ handle, email: `${handle}@example.com`, password: plan.password })
  agents.push(agent)
}
const dids = agents.map((agent) => agent.assertDid)
for (const account of plan.later_operations)
  await directory.updateHandle(dids[account], network.pds.ctx.plcRotationKey, plan.handles[account])
if (plan.directory)
  for (const did of dids)
    for (const operation of await directory.getOperationLog(did)) await older.getClient().sendOperation(did, operation)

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
console.log(JSON.stringify({ dids, services }))
