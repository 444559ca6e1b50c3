# Reports and what they mean. `captured` bytes came from real hardware and were published at
# `source`; `published_example` and `emulator` bytes are of less certain origin; `constructed`
# ones were built from the protocol and say nothing about hardware.

wiimote_input:
- {id: wii-status-1, origin: captured, source: 'WiiLi wiki, Talk:Wiimote, wiimotecomm log', hex: 20 00
     00 02 00 00 9d, means: {buttons: [], battery_low: false, extension: true, ir_on: false, leds: [],
     battery: 157}}
- {id: wii-buttons-none, origin: captured, source: 'WiiLi wiki, Talk:Wiimote, wiimotecomm log', hex: 30
     00 00, means: {buttons: []}}
- {id: wii-accel-1, origin: captured, source: 'WiiLi wiki, Talk:Wiimote, wiimotecomm log', hex: 31 40
     00 84 82 9a, means: {buttons: [], accel: [530, 520, 616]}}
- {id: wii-accel-2, origin: captured, source: 'WiiLi wiki, Talk:Wiimote, wiimotecomm log', hex: 31 00
     40 84 82 99, means: {buttons: [], accel: [528, 520, 614]}}
- {id: wii-accel-3, origin: captured, source: 'WiiLi wiki, Talk:Wiimote, wiimotecomm log', hex: 31 60
     00 83 82 9a, means: {buttons: [], accel: [527, 520, 616]}}
- {id: wii-accel-4, origin: captured, source: 'WiiLi wiki, Talk:Wiimote, wiimotecomm log', hex: 31 00
     20 84 82 9b, means: {buttons: [], accel: [528, 522, 620]}}
- {id: wii-accel-5, origin: published_example, source: 'Wiimote Hacking slides (druid.caughq.org), Motion
     Sensor Reports', hex: 31 40 20 86 8a a5, means: {buttons: [], accel: [538, 554, 660]}}
- {id: wii-status-padded, origin: captured, source: 'WiiBrew, Talk:Wiimote, revision 9102', hex: 20 00
     00 02 00 00 95 ff ff ff ff 00 00 00 00 00 00 00 00 00 00 00, means: {buttons: [], battery_low: false,
     extension: true, ir_on: false, leds: [], battery: 149}}
- {id: wii-ack-padded, origin: captured, source: 'WiiBrew, Talk:Wiimote, revision 9102', hex: 22 00 00
     16 00 ff ff ff ff ff ff 00 00 00 00 00 00 00 00 00 00 00, means: {buttons: [], report: 22, error: 0}}
- {id: wii-ext-uninitialised, origin: captured, source: 'WiiBrew, Talk:Wiimote, revision 9102', hex: 32
     00 00 ff ff ff ff ff ff ff ff 00 00 00 00 00 00 00 00 00 00 00, means: {buttons: [], nunchuk: null}}
- {id: wii-buttons-stale-tail, origin: captured, source: 'ema log (blog), entry of 2006-12-28, Windows',
   hex: 30 08 00 7e 74 99 ff ff ff ff ff ff ff ff ff ff ff ff 00 00 00 00, means: {buttons: [up]}}
- {id: wii-status-battery-over-200, origin: captured, source: GitHub takeru/Wiimote issue 2 (Balance Board
     thread), hex: 20 00 00 02 00 00 d5, means: {buttons: [], battery_low: false, extension: true, ir_on: false,
     leds: [], battery: 213}}
- {id: wii-ir-extended, origin: emulator, source: Dolphin input recording, hex: 33 00 00 80 66 80 01 c6
     6a 65 c6 6a f7 c6 5a 6f c6 6a, means: {buttons: [], accel: [512, 408, 512], dots: [[513, 454, 10],
       [613, 454, 10], [503, 454, 10], [623, 454, 10]]}}
- {id: wii-ir-basic, origin: emulator, source: Dolphin input recording, hex: 37 00 00 80 66 80 3c d2 66
     9f d2 32 d2 66 a9 d2 bb dc 6f 87 e8 38, means: {buttons: [], accel: [512, 408, 512], dots: [[572,
         466], [671, 466], [562, 466], [681, 466]]}}
- {id: wii-all-buttons, origin: constructed, hex: 30 1f 9f, means: {buttons: [left, right, down, up, plus,
       two, one, b, a, minus, home]}}
- {id: wii-a-and-up, origin: constructed, hex: 30 08 08, means: {buttons: [up, a]}}
- {id: wii-read-cal, origin: constructed, hex: 21 00 00 90 00 16 84 82 86 30 9f 9d 9f 02 40 2e 00 00 00
     00 00 00, means: {buttons: [], error: 0, address: 22, size: 10, data: 84 82 86 30 9f 9d 9f 02 40
       2e}}
- {id: wii-read-nunchuk-id, origin: constructed, hex: 21 00 00 50 00 fa 00 00 a4 20 00 00 00 00 00 00
     00 00 00 00 00 00, means: {buttons: [], error: 0, address: 250, size: 6, data: 00 00 a4 20 00 00}}
- {id: wii-read-error, origin: constructed, hex: 21 00 00 f7 00 fa 00 00 00 00 00 00 00 00 00 00 00 00
     00 00 00 00, means: {buttons: [], error: 7, address: 250}}
- {id: wii-status-flags, origin: constructed, hex: 20 00 00 99 00 00 0c, means: {buttons: [], battery_low: true,
     extension: false, ir_on: true, leds: [1, 4], battery: 12}}
- {id: wii-32, origin: constructed, hex: 32 00 00 e4 1b 4b 80 b3 e5 00 00, means: {buttons: [], nunchuk: {
       stick: [228, 27], accel: [301, 514, 719], c: true, z: false}}}
- {id: wii-33-two-dots, origin: constructed, hex: 33 00 04 80 80 9a 2c 90 53 ff ff ff bc 9a 64 ff ff ff,
   means: {buttons: [b], accel: [512, 512, 616], dots: [[300, 400, 3], null, [700, 410, 4], null]}}
- {id: wii-34, origin: constructed, hex: 34 00 00 e4 1b 4b 80 b3 e5 00 00 00 00 00 00 00 00 00 00 00 00
     00, means: {buttons: [], nunchuk: {stick: [228, 27], accel: [301, 514, 719], c: true, z: false}}}
- {id: wii-35, origin: constructed, hex: 35 00 00 80 80 9a e4 1b 4b 80 b3 e5 00 00 00 00 00 00 00 00 00
     00, means: {buttons: [], accel: [512, 512, 616], nunchuk: {stick: [228, 27], accel: [301, 514, 719],
       c: true, z: false}}}
- {id: wii-36, origin: constructed, hex: 36 00 00 2c 90 56 bc 9a ff ff ff ff ff e4 1b 4b 80 b3 e5 00 00
     00, means: {buttons: [], dots: [[300, 400], [700, 410], null, null], nunchuk: {stick: [228, 27],
       accel: [301, 514, 719], c: true, z: false}}}
- {id: wii-37, origin: constructed, hex: 37 61 68 80 80 9a 2c 90 56 bc 9a ff ff ff ff ff e4 1b 4b 80 b3
     e5, means: {buttons: [left, a], accel: [515, 514, 618], dots: [[300, 400], [700, 410], null, null],
     nunchuk: {stick: [228, 27], accel: [301, 514, 719], c: true, z: false}}}
- {id: wii-37-nothing, origin: constructed, hex: 37 00 00 80 80 9a ff ff ff ff ff ff ff ff ff ff ff ff
     ff ff ff ff, means: {buttons: [], accel: [512, 512, 616], dots: [null, null, null, null], nunchuk: null}}
- {id: wii-truncated, origin: constructed, hex: 37 00 08, means: {buttons: [a]}}

ir_basic_block:
- {id: wii-basic-ir-packing-1, origin: captured, source: 'WiiBrew, Wiimote, revision 108764 (EEPROM camera
     reference points)', hex: b4 b8 b8 a0 ad b6 66 30 a5 61, means: {dots: [[948, 696], [160, 685], [
         950, 102], [165, 97]]}}
- {id: wii-basic-ir-packing-2, origin: captured, source: 'WiiBrew, Wiimote, revision 108764 (EEPROM camera
     reference points)', hex: 70 5e 03 7b 50 83 9b b8 7a a5, means: {dots: [[112, 94], [891, 80], [899,
         667], [122, 677]]}}
- {id: wii-basic-ir-packing-3, origin: captured, source: 'WiiBrew, Wiimote, revision 108764 (EEPROM camera
     reference points)', hex: 83 9b 80 7e 50 8a 4c 3b 8d 98, means: {dots: [[131, 667], [126, 80], [
         906, 76], [909, 664]]}}
- {id: wii-basic-ir-packing-4, origin: captured, source: 'WiiBrew, Wiimote, revision 108764 (EEPROM camera
     reference points)', hex: 6f a9 8b 7d ae 78 5d 03 83 67, means: {dots: [[111, 681], [893, 686], [
         120, 93], [899, 103]]}}

wiimote_calibration:
- {id: wii-cal-1, origin: captured, source: 'WiiBrew, Wiimote, EEPROM Memory', hex: 82 82 82 15 9c 9c
     9e 38 40 3e, means: {checksum_ok: true, zero: [521, 521, 521], one_g: [627, 626, 632]}}
- {id: wii-cal-2, origin: captured, source: 'xwiimote, doc/eeprom.dump, offset 0x16', hex: 84 82 86 30
     9f 9d 9f 02 40 2e, means: {checksum_ok: true, zero: [531, 520, 536], one_g: [636, 628, 638]}}
- {id: wii-cal-bad, origin: constructed, hex: 84 82 86 30 9f 9d 9f 02 40 2f, means: {checksum_ok: false}}

nunchuk_data:
- {id: nunchuk-1, origin: captured, source: GitHub moefh/esp32-wii-nunchuk issue 2 (read directly over
     I2C), hex: 80 80 7e 6a a7 c2, means: {stick: [128, 128], accel: [504, 424, 671], c: false, z: true}}
- {id: nunchuk-2, origin: captured, source: GitHub moefh/esp32-wii-nunchuk issue 2 (read directly over
     I2C), hex: 80 80 7e 6a b1 c7, means: {stick: [128, 128], accel: [505, 424, 711], c: false, z: false}}
- {id: nunchuk-3, origin: captured, source: GitHub moefh/esp32-wii-nunchuk issue 2 (read directly over
     I2C), hex: 80 80 7e b8 9b 47, means: {stick: [128, 128], accel: [505, 736, 621], c: false, z: false}}

nunchuk_calibration:
- {id: nunchuk-cal, origin: emulator, source: 'Dolphin, default Nunchuk calibration (older releases)',
   hex: 80 80 80 00 b3 b3 b3 00 ff 00 80 ff 00 80 ec 41, means: {checksum_ok: true, zero: [512, 512,
       512], one_g: [716, 716, 716], x_max_min_centre: [255, 0, 128], y_max_min_centre: [255, 0, 128]}}
- {id: nunchuk-cal-blank, origin: constructed, hex: ff ff ff ff ff ff ff ff ff ff ff ff ff ff ff ff, means: {
     checksum_ok: false}}

pointer:
- {id: pointer-centre, origin: constructed, dots: [[412, 384], [612, 384]], means: {roll_deg: 0.0, u: 0.0,
     v: 0.0, distance_m: 1.335}}
- {id: pointer-right-up, origin: constructed, dots: [[284, 288], [484, 288]], means: {roll_deg: 0.0, u: 0.25,
     v: 0.25, distance_m: 1.335}}
- {id: pointer-rolled, origin: constructed, dots: [[362, 187], [535, 287]], means: {roll_deg: 30.03, u: 0.2511,
     v: 0.2487, distance_m: 1.336}}

wiimote_output_sequence:
- {id: wii-out-setup, origin: constructed, hex_list: [11 10, 17 00 00 00 16 00 0a, 13 06, 1a 06, 16 04
       b0 00 30 01 01 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00, 16 04 b0 00 00 09 02 00 00 71 01
       00 aa 00 64 00 00 00 00 00 00 00, 16 04 b0 00 1a 02 63 03 00 00 00 00 00 00 00 00 00 00 00 00
       00 00, 16 04 b0 00 33 01 01 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00, 16 04 b0 00 30 01 08
       00 00 00 00 00 00 00 00 00 00 00 00 00 00 00, 15 00, 16 04 a4 00 f0 01 55 00 00 00 00 00 00 00
       00 00 00 00 00 00 00 00, 16 04 a4 00 fb 01 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00, 17
       04 a4 00 fa 00 06, 17 04 a4 00 20 00 10, 12 04 37]}

spacemouse_input:
- {id: spacemouse-1, origin: captured, source: 'GitHub AndunHH/spacemouse, SpaceNavigator.md (Wireshark)',
   hex: 02 00 00 e2 ff 00 00, means: {rotation: [0, -30, 0]}}
- {id: spacemouse-2, origin: captured, source: 'GitHub AndunHH/spacemouse, SpaceNavigator.md (Wireshark)',
   hex: 03 01 00, means: {button_bits: [0]}}
- {id: spacemouse-3, origin: captured, source: 'GitHub AndunHH/spacemouse, SpaceNavigator.md (Wireshark)',
   hex: 03 02 00, means: {button_bits: [1]}}
- {id: spacemouse-4, origin: captured, source: 'GitHub AndunHH/spacemouse, SpaceNavigator.md (Wireshark)',
   hex: 03 03 00, means: {button_bits: [0, 1]}}
- {id: spacemouse-5, origin: captured, source: 'GitHub CloudCompare pull request 2339, SpaceMouse Compact
     log', hex: 01 12 00 00 00 12 01, means: {translation: [18, 0, 274]}}
- {id: spacemouse-6, origin: captured, source: 'GitHub CloudCompare pull request 2339, SpaceMouse Compact
     log', hex: 02 20 00 00 00 17 00, means: {rotation: [32, 0, 23]}}
- {id: spacemouse-7, origin: published_example, source: 'GitHub nytamin/spacemouse, incoming-data.spec.ts',
   hex: 01 00 00 00 00 34 00, means: {translation: [0, 0, 52]}}
- {id: spacemouse-8, origin: published_example, source: 'GitHub nytamin/spacemouse, incoming-data.spec.ts',
   hex: 02 00 00 00 00 2d 00, means: {rotation: [0, 0, 45]}}
- {id: spacemouse-9, origin: published_example, source: 'GitHub nytamin/spacemouse, incoming-data.spec.ts',
   hex: 01 00 00 00 00 19 00 00 00 00 00 00 00, means: {translation: [0, 0, 25], rotation: [0, 0, 0]}}
- {id: spacemouse-10, origin: published_example, source: 'GitHub nytamin/spacemouse, incoming-data.spec.ts',
   hex: 01 00 00 00 00 00 00 00 00 00 00 30 00, means: {translation: [0, 0, 0], rotation: [0, 0, 48]}}
- {id: spacemouse-11, origin: captured, source: 'GitHub nytamin/spacemouse, incoming-data.spec.ts', hex: 17
     64 01, means: {battery_percent: 100}}
- {id: spacemouse-12, origin: constructed, hex: 01 a2 fe 5e 01 ff ff 01 00 9c ff 64 00, means: {translation: [
       -350, 350, -1], rotation: [1, -100, 100]}}

5dt_input:
- {id: 5dt-5-right, origin: constructed, hex: 04 b0 00 00 00 00 08 00 00 00 00 00 0b b8 00 00 00 00 0f
     ff 00 00 00 00 02 01 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
     00 00 00 00 00 00 00 00 00 00 00 00 00, product_id: 16, means: {hand: right, raw: [1200, 2048, 3000,
       4095, 513]}}
- {id: 5dt-14-left, origin: constructed, hex: 01 01 02 02 03 03 04 04 05 05 06 06 07 07 08 08 09 09 0a
     0a 0b 0b 0c 0c 0d 0d 0e 0e 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
     00 00 00 00 00 00 00 00 00 00 00 00 00, product_id: 1, means: {hand: left, raw: [257, 514, 771,
       1028, 1285, 1542, 1799, 2056, 2313, 2570, 2827, 3084, 3341, 3598]}}

lucidgloves_line:
- {id: lucid-1, origin: captured, source: GitHub LucidVR/lucidgloves issue 36 (ESP32), text: A1662B3329C1229D4095E4095F384G0ILM,
   means: {values: {A: 1662, B: 3329, C: 1229, D: 4095, E: 4095, F: 384, G: 0}, flags: [I, L, M]}}
- {id: lucid-2, origin: captured, source: GitHub LucidVR/lucidgloves issue 36 (ESP32), text: A112B3994C305D4095E1017F336G34ILM,
   means: {values: {A: 112, B: 3994, C: 305, D: 4095, E: 1017, F: 336, G: 34}, flags: [I, L, M]}}
- {id: lucid-3, origin: captured, source: GitHub LucidVR/lucidgloves issue 36 (ESP32), text: A2816B4037C3596D4095E1115F469G56ILM,
   means: {values: {A: 2816, B: 4037, C: 3596, D: 4095, E: 1115, F: 469, G: 56}, flags: [I, L, M]}}
- {id: lucid-splay, origin: constructed, text: A0B10C20D30E40F2048G2047P0J(AB)2000(BB)2100(CB)2048(DB)1900(EB)1800,
   means: {values: {A: 0, B: 10, C: 20, D: 30, E: 40, F: 2048, G: 2047, P: 0, (AB): 2000, (BB): 2100,
       (CB): 2048, (DB): 1900, (EB): 1800}, flags: [J]}}
- {id: lucid-legacy, origin: captured, source: GitHub LucidVR/lucidgloves issue 21, text: 511&511&511&511&511&232&164&0&0&0&0&0&0,
   means: {legacy: true, curl: [511, 511, 511, 511, 511], stick: [232, 164], flags: []}}
- {id: lucid-boot-noise, origin: captured, source: GitHub LucidVR/lucidgloves issue 130, text: 'rst:0x1
     (POWERON_RESET),boot:0x13 (SPI_FAST_FLASH_BOOT)', means: {rejected: true}}
