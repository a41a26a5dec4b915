import { Args, ArgsType, Field, ID, Mutation, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { Caller, Needs } from '#lib/platform/http';
import { ApiKeys, SCOPE_MEANINGS, type ApiKey, type Principal, type Scope } from '#lib/platform/access';
import { DAY_MS, parseTime, ProbativeError } from '#lib/domain/events';
import { enumOf } from '../graphql/enums.js';

const DEFAULT_DAYS = 90;

const ScopeEnum = enumOf<Scope>('Scope', 'What a credential may do. No scope implies another.', SCOPE_MEANINGS);

@ObjectType('ApiKey', { description: 'An API key, without its secret.' })
class ApiKeyType implements ApiKey {
  @Field(() => ID, { description: 'Its id, which is also the first part of its secret.' }) id!: string;
  @Field({ description: 'What it is for.' }) name!: string;
  @Field(() => [ScopeEnum], { description: 'What it may do.' }) scopes!: Scope[];
  @Field(() => [String], { nullable: true, description: 'The actors that it is bound to. Null for the whole store.' })
  actors!: string[] | null;
  @Field({ description: 'The credential that created it.' }) createdBy!: string;
  @Field({ description: 'When it was created, in UTC.' }) createdAt!: string;
  @Field({ description: 'When it stops working, in UTC.' }) expiresAt!: string;
  @Field(() => String, { nullable: true, description: 'When it was revoked, in UTC.' }) revokedAt!: string | null;
}

@ObjectType('NewApiKey', { description: 'A key that has just been created.' })
class NewApiKeyType {
  @Field({ description: 'The key.' }) key!: ApiKeyType;
  @Field({ description: 'Its secret. Only a hash is stored, so it cannot be shown again.' }) secret!: string;
}

@ArgsType()
class CreateArgs {
  @Field({ description: 'What it is for. Events that it sends carry this name.' }) name!: string;
  @Field(() => [ScopeEnum], { description: 'What it may do.' }) scopes!: Scope[];
  @Field(() => String, {
    nullable: true,
    description: `When it stops working, as an RFC 3339 time. In ${DEFAULT_DAYS} days unless given.`,
  })
  expiresAt?: string | null;
  @Field(() => [String], {
    nullable: true,
    description: "Binds it: it can then send and read only these actors' calls.",
  })
  actors?: string[] | null;
}

@Resolver(() => ApiKeyType)
export class ApiKeysResolver {
  constructor(private readonly keys: ApiKeys) {}

  @Needs('admin')
  @Query(() => [ApiKeyType], { description: 'Every API key, oldest first. Needs the scope admin.' })
  apiKeys(): Promise<ApiKey[]> {
    return this.keys.list();
  }

  @Needs('admin')
  @Mutation(() => NewApiKeyType, {
    description: 'Creates an API key. From the first one on, every request needs a credential. Needs the scope admin.',
  })
  createApiKey(@Args() args: CreateArgs, @Caller() caller: Principal): Promise<NewApiKeyType> {
    const expiresAt = parseTime(args.expiresAt ?? new Date(Date.now() + DEFAULT_DAYS * DAY_MS).toISOString());
    if (expiresAt === null)
      throw new ProbativeError('BAD_INPUT', '`expiresAt` must be a time such as 2027-01-31T00:00:00Z.');
    return this.keys.create({
      name: args.name,
      scopes: args.scopes,
      actors: args.actors,
      expiresAt,
      createdBy: caller.name,
    });
  }

  @Needs('admin')
  @Mutation(() => ApiKeyType, { description: 'Stops a key from working, for good. Needs the scope admin.' })
  revokeApiKey(
    @Args('id', { type: () => ID, description: "The key's id." }) id: string,
    @Caller() caller: Principal,
  ): Promise<ApiKey> {
    return this.keys.revoke(id, caller.name);
  }
}
