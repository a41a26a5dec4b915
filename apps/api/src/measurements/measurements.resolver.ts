import { Args, ArgsType, Field, Query, Resolver } from '@nestjs/graphql';
import { z } from 'zod';
import { Needs } from '#lib/platform/http';
import { Ledger, seekIn } from '#lib/write/ledger';
import { measurementOf, MEASUREMENTS_STREAM, type Population } from '#lib/domain/policy';
import { ListArgs, Pager, type Ordering, type Page } from '../graphql/pages.js';
import { MeasurementConnection, MeasurementType, PopulationEnum } from './measurement.types.js';

@ArgsType()
class MeasurementArgs extends ListArgs {
  @Field(() => PopulationEnum, { nullable: true, description: 'Only this population.' }) population?: Population | null;
}

type Listed = MeasurementType & { position: number };

const AS_RECORDED: Ordering<Listed, number> = {
  name: 'measurements',
  key: z.int32().min(0),
  keyOf: ({ position }) => position,
};

@Resolver(() => MeasurementType)
export class MeasurementsResolver {
  constructor(
    private readonly ledger: Ledger,
    private readonly pager: Pager,
  ) {}

  @Needs('read')
  @Query(() => MeasurementConnection, { description: 'Results of `conformance` and `evaluate`, oldest first.' })
  async measurements(@Args() args: MeasurementArgs): Promise<Page<Listed>> {
    const all = (await this.ledger.readStream(MEASUREMENTS_STREAM)).flatMap((event) => {
      const measurement = measurementOf(event);
      if (!measurement || (args.population && args.population !== measurement.population)) return [];
      const { id: eventId, receivedAt, submitter, streamPosition: position } = event;
      return [{ ...measurement, eventId, receivedAt, submitter, position }];
    });
    return this.pager.list(
      args,
      AS_RECORDED,
      (seek) => seekIn(all, ({ position }, key) => position - key, seek),
      () => all.length,
    );
  }
}
