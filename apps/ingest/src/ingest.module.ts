import { Module } from '@nestjs/common';
import { CallsController } from './calls.controller.js';
import { DecisionsController } from './decisions/decisions.controller.js';
import { VoiceController } from './decisions/voice.controller.js';
import { EvidenceController } from './evidence.controller.js';
import { OutrankedDuplicates } from './outranked-duplicates.js';

/** The ways in. Needs the settings, the log and the stores from a global module. */
@Module({
  controllers: [EvidenceController, CallsController, DecisionsController, VoiceController],
  providers: [OutrankedDuplicates],
})
export class IngestModule {}
