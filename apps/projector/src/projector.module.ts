import {
  Injectable,
  Module,
  Optional,
  type BeforeApplicationShutdown,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { Config } from '#lib/platform/config';
import { Readiness } from '#lib/platform/http';
import { Projector } from '#lib/read/projections';
import { Broker, projectTopic, type Consumption } from '#lib/write/kafka';
import { Recording } from '#lib/write/ledger';
import { Vault } from '#lib/write/privacy';

/** Records the topic and projects it. Without Kafka there is none, and every process does both. */
@Injectable()
class TopicProjector implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private consumption?: Consumption;

  constructor(
    private readonly config: Config,
    private readonly recording: Recording,
    private readonly projector: Projector,
    private readonly readiness: Readiness,
    @Optional() private readonly broker?: Broker,
    @Optional() private readonly vault?: Vault,
  ) {}

  onApplicationBootstrap(): void {
    if (!this.broker) return;
    this.projector.follow();
    const { kafkaTopic, projectorGroup } = this.config;
    const consumption = (this.consumption = projectTopic(
      this.broker,
      this.recording,
      kafkaTopic,
      projectorGroup,
      this.vault,
    ));
    this.readiness.require('consumer group', () => consumption.joined());
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.consumption?.stop();
  }
}

@Module({ providers: [TopicProjector] })
export class ProjectorModule {}
