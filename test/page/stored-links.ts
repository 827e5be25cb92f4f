// Links as people hold them. Every release must open each one and show the same picture: add to this file, never edit.

/** Format 1: in the middle of a read that moves a bucket, during a scan. */
export const MOVING_BUCKET =
  'v1.eJw1yzELgkAYBuC_8vLO35CdIdwmIk3Z4DWFg-BnHJz24dUU_vdoaH3g-TCrTvRVJUxx1Ux_56VvA0azpChgOm44wtJ7gcMcHygp7Ju6wwHN9dYFFD9oA1JcFCcKz__PQTg9V6V3wvxSo3f7F502IO0';

/** Format 1: the first question of a lesson, answered wrongly. */
export const IN_A_LESSON =
  'v1.eJwdyrEKwjAUBdBfCXd-Q42D8EbBL9BNHGJzkWBMH33pVPrv0o4HzgonM_QSBbU0OvSJ--0RjGkOJ8iBZFYZIl6CSvepQVe09CMU72X8sjsE3tOH0EFgM3MZe9kjrkcIZ2yCPDVC435p0GH7A9swJ4c';
