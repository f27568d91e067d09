# Notes of an invented video editor, with prompts. Written and labelled by a language model.
notes:
  - name: Timeline time is integer ticks
    description: Never keep positions or durations as floating-point seconds
    body: |
      Positions and durations use `kw_time::Tick`, an i64 at 705,600,000 per second, which divides evenly by every supported frame and sample rate. Convert to `f64` seconds only for display. Accumulating floats once left one-frame holes in long sequences.
    prompt: Add a function that returns a clip's duration in seconds as f64 so we can sum them to get the next insert position
  - name: Ranges are half-open
    body: |
      `TimeRange` is `[start, end)` throughout the core. The Out point shown to users is inclusive, so `ui/monitor/MarkBar.cpp` subtracts one frame when drawing it. Do not make that adjustment a second time in Rust.
  - name: Ripple delete and sync lock
    description: Which tracks move when a gap is closed
    body: |
      Ripple delete shifts every track with sync lock enabled, not just those holding the selection. If one of these tracks has material inside the removed span, `ops::ripple_delete` refuses with `EditError::WouldBreakSync` and the status bar names the track in the way.

      We tried cutting through the blocking clip automatically in 2.1. Beta testers lost pieces of their music beds without noticing until export, so it was reverted. Fully locked tracks never move and never block.
    prompt: ripple delete does nothing when there's music on A3, figure out why
  - name: Slip edits clamp to handles
    body: |
      `ops::slip` clamps the offset to the available source media, less whatever adjoining transitions consume. Stills and generators have infinite handles and return `None` from `source_bounds()`; unwrapping that was the cause of the title slip panic.
  - name: Undo architecture
    description: Snapshots, gestures, merging and what stays out of history
    body: |
      ## Model
      Undo is snapshot based. `Document` is a persistent tree with structural sharing, and `History` in `crates/kw-edit/src/history.rs` holds a list of roots. There are no inverse commands to write, and `QUndoStack` is not used anywhere. A typical step costs a few kilobytes.

      ## Making a change
      - Open a transaction with `doc.begin("Trim Clip")`, mutate, then `commit()`.
      - Dropping the transaction without committing rolls it back.
      - Nested transactions fold into the outermost one, whose label wins.
      - A commit that changed nothing adds no entry.

      ## Continuous input
      Sliders, colour wheels and on-screen handles emit dozens of values per second. Call `begin_gesture()` on mouse press and `end_gesture()` on release; every commit in between replaces the previous one, so the user gets a single step. Wheel and arrow-key input has no release event, so pass a `MergeKey` and commits within 600 ms are combined. Losing window focus must end the gesture too, or the next unrelated edit is swallowed into it.

      ## Not in history
      - Playhead position, zoom and scroll offset.
      - Panel layout and track heights.
      - Background results such as analysis progress.

      Selection is stored beside each snapshot and restored with it, but changing the selection alone creates no entry. History is capped at 500 steps and is never written to disk.
    prompt: Dragging the opacity slider leaves about forty entries to Ctrl+Z through. It should be just one.
  - name: Snapping threshold is in pixels
    description: Snap distance must not depend on zoom
    body: |
      `SnapEngine` attracts within 8 logical pixels, converted to ticks at the current zoom. Ties go to the playhead, then markers, then clip edges. Exclude the dragged clips' own edges from the candidates or they stick to their starting place.
    prompt: Make snapping prefer markers over the playhead when both are in range
  - name: Linked audio and video
    body: |
      Clips imported together share a `LinkGroupId`. Operations expand the selection through `expand_links()` unless Alt is held. The red out-of-sync badge is computed from source offsets on demand; never store that number on the clip.
  - name: Nested sequence cycles
    description: Stack overflow when a sequence ends up containing itself
    body: |
      Pasting a compound clip into one of its own descendants crashed with `thread 'eval' has overflowed its stack`. Drag and drop checked for cycles but paste and replace-edit did not.

      The check now lives in `Sequence::insert_item`, which calls `nesting::would_cycle(parent, child)`, so every route passes through it. The loader runs the same check and replaces an offending reference with an offline placeholder, since a few damaged projects are already in circulation. Nesting depth is separately capped at 16.
    prompt: "Crash report says: thread 'eval' has overflowed its stack. The user was pasting a compound clip."
  - name: Drop-frame timecode
    description: Labels are skipped, pictures are not
    body: |
      At 29.97, labels 00 and 01 are skipped each minute except every tenth; at 59.94 four are skipped. Use `Timecode::from_frames`, which also prints the semicolon separator. There is no drop-frame variant of 23.976, so reject that combination.
    prompt: the counter jumps from 00:00:59;29 to 00:01:00;02, is that a bug?
  - name: Razor keeps the left id
    description: Clip identity after a split
    body: |
      After `ops::split`, the left half retains the original `ClipId` and the right half gets a new one. Effects are deep-copied. A fade-in stays left and a fade-out moves right. Scripts rely on this identity rule.
  - name: Transitions without enough media
    description: What a dissolve does when the source runs out
    body: |
      A centred dissolve needs half its length in spare media on each side of the cut. When the source runs out we hold the first or last picture and draw diagonal hatching over that part of the transition. We do not shorten the transition or move the cut.

      **Why:** the product owner considers any unrequested change to sequence duration worse than a brief freeze.

      **How to apply:** new transition types must fetch through `HandleReader::clamped()` and report their shortfall using `missing_handles()`.
  - name: Speed ramps integrate the curve
    description: Mapping sequence time to source time under variable speed
    body: |
      Users edit a speed curve, but evaluation needs its integral. `retime::TimeMap` builds a piecewise table once per edit and looks up source time by binary search. Do not sum speed frame by frame during playback: the result then depends on where playback began, and an export disagrees with the preview.

      Negative speed is allowed, so the map is not monotonic and the inverse lookup may return several answers. Match Frame picks the one nearest the playhead.
    prompt: With a speed ramp the picture at a given position differs depending on where I start playback
  - name: Marker ownership
    body: |
      Sequence markers live in sequence time and move only when Ripple Markers is on. Clip markers live in source time on the `MediaItem`, so they appear in every use of that footage. Both share the `Marker` struct.
  - name: Track order differs by kind
    description: Model indices versus screen rows
    body: |
      Video index 0 is V1, at the bottom of the stack; audio index 0 is A1, at the top of its section. Always translate through `TrackLayout::rowFor()`. Hand-written arithmetic has inverted vertical drags twice.
  - name: Three-point edit precedence
    description: Which mark is ignored when all four are set
    body: |
      With all four marks set, insert and overwrite ignore the source Out unless Fit to Fill was chosen. With no sequence marks, the playhead serves as In. The truth table is in `ops/three_point.rs`.
  - name: Multicam synchronisation
    description: How angles are aligned and switched
    body: |
      ## Representation
      A multicam item is a nested sequence flagged `Multicam`, with one video track per angle. Switching angles splits the outer clip and sets `active_angle`; the inner sequence is untouched. Audio follows the picture only when the user enables that option.

      ## Alignment methods
      - **Timecode:** uses the embedded start value. Recordings that cross midnight get 24 hours added when the gap exceeds twelve.
      - **Marker:** lines up the first marker on each source.
      - **Sound:** downmixes to mono at 8 kHz, correlates onset envelopes for a coarse offset, then refines over a two-second window at full rate.

      Sound alignment needs the best peak to be at least 1.6 times the runner-up. Below that, the angle is parked at the end and listed as unmatched. Repetitive dance music is the usual reason, as every bar correlates about equally well. We chose an honest failure over a confident placement that is one bar off.

      ## Viewer
      The grid shows up to nine angles per page. Inactive ones decode at quarter size and may skip pictures; the active one may not. Cuts made during live switching are collected and applied when the transport stops, because editing the document mid-play restarted all nine decoders.

      Cameras that split one take into several files are grouped by their reel metadata and placed on the same angle.
    prompt: Concert footage from three cameras won't line up automatically by sound, two angles end up listed as unmatched
  - name: Keyframes are in clip-local time
    description: Animation stays attached to content when trimming
    body: |
      Keyframe times are relative to the untrimmed source start, before retiming. Trimming the head hides keyframes instead of deleting or shifting them. Use `Clip::to_local()` when adding one at the playhead.
  - name: Bezier easing solver
    body: |
      `anim::solve_bezier` tries six Newton steps and then falls back to bisection. Handle x values are clamped inside the segment so time cannot reverse. Overshoot in y is deliberate, which means bounded parameters must clamp after evaluation.
  - name: Gaps are implicit
    description: Why tracks hold no filler items
    body: |
      A track is an ordered map from start tick to item, and empty space is just the absence of an item. The first prototype stored explicit `Gap` objects, which made ripple trivial but forced every other operation to merge neighbouring gaps and remove zero-length ones.

      Selecting empty space in the interface creates a temporary `Selection::Span`. Exporters that need filler synthesise it with `Track::iter_with_gaps()`. The invariant checked in debug builds is simply that items never overlap and never have zero length.
  - name: Clipboard format
    body: |
      Copy writes `application/x-kittiwake-clips`, containing the clips and the media records they reference. Paste into another project deduplicates media by fingerprint and remaps all ids. A plain-text list of clip names is included for other applications.
  - name: Adjustment layers
    body: |
      An adjustment clip processes the composite of everything beneath it within its own sequence only. It never reaches outside a nest. Its opacity mixes the processed and unprocessed images, so it needs both textures alive.
  - name: Never move the playhead as a side effect
    description: Feedback from the editors on the beta panel
    body: |
      Operations must leave the playhead and the scroll position where they were, apart from insert and overwrite, which park at the end of the new material.

      **Why:** editors use the playhead as a bookmark. A change that jumped to each newly applied effect drew more complaints in a week than any crash that quarter.

      **How to apply:** if the result is off screen, show a status message with a Reveal link. Do not call `seek()` or `ensureVisible()` from a command handler.
    prompt: After applying a transition, jump the playhead to it and scroll it into view
  - name: Changing sequence frame rate
    body: |
      The rate is locked once a sequence contains clips. Change Rate creates a copy, rounding each cut position to the new grid. Round positions, not durations, so adjacent clips remain adjacent and the error never accumulates.
  - name: Roll trim with mixed rates
    description: One-frame flash at edits between 25 and 30 fps sources
    body: |
      Rolling a cut between sources of different rates occasionally exposed a black flash. Each side rounded the delta to its own source grid, leaving a sliver between them that was too small to see on the timeline.

      `ops::roll` now quantises the delta once, to the sequence grid, and applies the same value to both clips. Source in-points are allowed to fall between source frames; the evaluator floors them when fetching. The regression case is `roll_mixed_rates_leaves_no_sliver`.
  - name: Freeze frames
    description: Holds reference the source and write no still
    body: |
      Add Frame Hold makes a clip with `Retime::Hold(source_tick)`. No image is written to disk, so relinking and regrading keep working. Linked audio is muted for the held span, while effect animation continues normally.

  - name: Decoder seeking
    description: Reaching an exact picture in long-GOP media
    body: |
      ## Procedure
      `VideoReader::seekTo` in `codecs/src/video_reader.cpp` looks up the preceding keyframe in our own packet index, seeks the demuxer there, flushes the decoder and discards output until the wanted presentation timestamp appears. Container indexes are not trusted, because transport streams have none and some recorders write incorrect ones.

      ## Shortcuts
      - If the target lies ahead within the current GOP, keep decoding without a seek.
      - Non-reference pictures before the target are skipped entirely.
      - Intra-only formats bypass the index and seek directly.

      ## Traps
      - With open GOPs, the B pictures shown just before a keyframe depend on the previous group. Start one keyframe earlier when the index marks `leading_pictures`, or they come out as grey blocks.
      - Packets arrive in decode order. Compare against the PTS of decoded output, never the DTS of input.
      - At end of file, send a null packet and drain. Without this the last two or three pictures of a clip never appear and the viewer repeats an earlier one.
      - Transport stream timestamps wrap at 33 bits. The indexer unwraps them, so nothing downstream should.

      ## Checking a change
      `kwprobe --verify-seek FILE` decodes linearly, hashes every picture, then makes 500 random jumps and compares. Run it against the open-GOP and transport stream samples as well as an ordinary MP4, since the latter passes with almost any implementation.
    prompt: The last couple of pictures of every H.264 clip never show up, the viewer just repeats an earlier one
  - name: Variable frame rate recordings
    description: Phone and screen captures drift if frames are counted
    body: |
      Phones and screen recorders produce uneven timestamps. Deriving an index from `time * avg_frame_rate` put speech two seconds away from the picture after half an hour.

      Always pick the latest picture whose PTS is at or before the requested time. `MediaInfo::is_vfr` is set when more than one percent of intervals differ from the median, and the bin shows a badge. We do not ask people to transcode first; the nominal rate is only a suggestion for new sequences.
    prompt: lips and voice slowly go out of step on long iPhone screen captures
  - name: Rotation metadata
    body: |
      Portrait footage is usually stored landscape with a display matrix. `probe.cpp` reduces that to an `Orientation` enum, mirrored cases included, and the compositor applies it. Use `display_size()` for layout; `coded_size()` is only for buffer allocation.
    prompt: Portrait phone videos get a landscape sequence when I use New Sequence From Clip
  - name: Hardware decode fallback
    description: When we drop from GPU decoding to software
    body: |
      `DecoderFactory` tries VideoToolbox, D3D11VA or VA-API first, then software. Opening successfully proves little: several drivers accept 10-bit 4:2:2 HEVC and only fail on the first packet. The factory therefore decodes one picture before declaring success.

      A failure is remembered per codec, profile and chroma format for the rest of the session, not per file. Set `KW_HWDEC=off` to rule the hardware out when triaging. Fallback is logged at info level and never raises a dialog.
  - name: Green stripe under 1080p video
    description: Coded height is 1088
    body: |
      Hardware surfaces are padded to a multiple of 16, so 1080 lines arrive as 1088. Sampling the whole texture shows a green band along the bottom. Scale UVs by `crop_rect` and clamp half a chroma texel inside it.
    prompt: There's a thin green band along the bottom of the viewer with hardware decoding on
  - name: Row stride is not width
    description: Copying planes out of decoded frames
    body: |
      Plane rows are padded and `linesize` may even be negative for bottom-up images. Copy using `copy_plane()` from `codecs/src/plane.h`. A single memcpy works at 1920 wide and produces a diagonally sheared image at 1366.
  - name: FFmpeg stays LGPL
    description: Licensing limits on the bundled build
    body: |
      Our FFmpeg is built as shared libraries without `--enable-gpl` or `--enable-nonfree`. That rules out x264, x265 and several filters, however convenient they look.

      **Why:** the application ships under a proprietary licence, and legal approved dynamic LGPL linking only.

      **How to apply:** use the operating system's encoders for H.264 and HEVC. Any change to `third_party/ffmpeg/configure-flags.txt` needs a licence review, and the matching source archive must be published with each release. CI inspects the licence string of the built library.
    prompt: Can we switch to libx264 for better quality at low bitrates?
  - name: AAC priming samples
    description: Encoder delay and MP4 edit lists
    body: |
      AAC encoders prepend 1024 or 2112 samples, depending on the implementation. The muxer must write an edit list from `initial_padding`; otherwise a reimported export is 21 to 44 ms late. Never hard-code the amount.
  - name: Image sequence detection
    body: |
      Numbered stills become one clip when prefix, extension and padding all match and the import checkbox is ticked. JPEGs default to unticked, because holiday photos are numbered too. Missing numbers show the offline slate without shortening the clip.
  - name: ProRes 4444 alpha
    description: Straight alpha is assumed on import
    body: |
      The container does not reliably say whether alpha is premultiplied. We assume straight for ProRes 4444 and PNG, premultiplied for EXR. Users can override it under Interpret Footage, stored as `MediaItem::alpha_mode`.
  - name: Interlaced sources
    description: Field order and deinterlacing policy
    body: |
      Field order comes from the first decoded picture, as container flags are often wrong. DV is bottom field first; broadcast HD is almost always top first. Getting it backwards makes movement judder back and forth.

      Playback uses a cheap bob shader, while pause and export use the motion-adaptive pass in `shaders/deinterlace.wgsl`, which needs both neighbouring frames. Deinterlacing has to happen before any scaling. Progressive material stored as segmented frames is detected by a comb metric and left alone.
    prompt: Old DV tapes show combing and jerky back-and-forth movement after export
  - name: Anamorphic pixels
    body: |
      HDV and widescreen DV have non-square pixels. Keep the sample aspect ratio as a rational and fold it into the input transform. An unspecified value of `0/1` means square; treating it literally once produced zero-width clips.
  - name: Decoder pool limit
    description: Open readers are capped and recycled
    body: |
      `ReaderPool` keeps at most 24 readers open, evicting the least recently used. macOS launches GUI apps with only 256 descriptors, so bypassing the pool ends in `Too many open files` on big documentaries.
    prompt: "Opening a 900-clip project on a Mac fails with: Too many open files (os error 24)"
  - name: Probing runs out of process
    description: Damaged media must not take the editor down
    body: |
      Import spawns `kwprobe --json` for each batch of files instead of opening them in the editor. A truncated recording from a dashcam once hung the demuxer forever, and another crashed it, taking unsaved work along.

      Each file gets ten seconds. On a timeout or crash, the helper restarts with the next file and the bad one is listed as unreadable. `moov atom not found` is translated to a message explaining that the recording was not finished properly.
  - name: Full versus limited range
    description: Untagged YUV is treated as limited
    body: |
      Untagged YUV is assumed to be 16 to 235, except MJPEG, which is full range. Expansion happens exactly once, in `yuv_to_rgb.wgsl`. Crushed shadows mean it ran twice; milky blacks mean it never ran.
  - name: Upgrading FFmpeg
    description: Checklist for bumping the vendored version
    body: |
      ## Steps
      1. Change the version and checksum in `third_party/ffmpeg/source.toml`.
      2. Rebase the patches in `third_party/ffmpeg/patches/`. Each has a header explaining when it may be dropped.
      3. Run `cargo xtask deps build ffmpeg` on all three platforms. Windows needs the MSYS2 shell but must still use the MSVC toolchain.
      4. Compare the enabled component list with `expected-components.txt`. Configure silently disables anything whose dependency it cannot find.
      5. Run the codec conformance suite and inspect every changed hash.
      6. Increase `DECODE_EPOCH`, so packet indexes built by the old version are discarded.

      ## Patches we carry
      - Reading reel names from a vendor-specific MXF descriptor.
      - Tolerating a zero-length final atom, as written by some action cameras.
      - Exposing the hardware surface pool size as an option.

      ## Past surprises
      - A major bump changes library file names. The Windows file manifest and the macOS bundling script both list them explicitly, and the app will run fine from the build tree while the packaged one fails to start.
      - The channel layout API change compiled cleanly through a compatibility shim but reported every file as unspecified stereo.
      - Default scaler rounding changed once and altered all thumbnails by one code value, which was harmless.

      Do upgrades at the start of a release cycle, never on a stabilisation branch. Security fixes are cherry-picked there as individual patches.
    prompt: Bump the vendored FFmpeg to the next major version
  - name: Camera RAW SDKs are optional
    description: Vendor libraries are loaded at run time
    body: |
      Vendor RAW decoders are opened dynamically by `codecs/src/raw/loader.cpp` and must never be linked. Developer builds normally lack them. Guard related tests with `KW_REQUIRE_RAW_SDK()`, which skips cleanly when the library is absent.
  - name: MXF audio arrives as mono streams
    body: |
      Broadcast MXF commonly holds eight separate mono streams instead of one multichannel stream. `StreamGrouper` presents them as one source with eight channels. Code that picks the best audio stream will silently lose seven of them.
  - name: Codec thread budget
    description: Avoid automatic thread counts
    body: |
      Leaving `thread_count` at zero gives every software decoder one thread per core. With twelve clips active on a 32-core workstation that meant nearly 400 threads and several gigabytes of reference pictures.

      Ask `ThreadBudget::lease()` instead, which shares the cores among active readers and grants at most eight each. Use slice threading for interactive seeks, since frame threading adds one picture of latency per thread, and frame threading for linear reads such as export.
  - name: AV1 decoding uses dav1d
    description: Select the software decoder by name
    body: |
      For software AV1, request `libdav1d` explicitly. The built-in decoder named `av1` only fronts hardware acceleration and fails on older machines. Film grain synthesis stays enabled for export but is skipped when making thumbnails.
  - name: Still image size cap
    body: |
      Stills larger than the adapter's maximum texture dimension go through `TiledImage`, with 4096-pixel tiles and a two-pixel overlap. Anything over 400 megapixels is refused at import. Panoramas previously appeared black with no error.
  - name: Embedded start timecode
    body: |
      Source start is read from the QuickTime `tmcd` track first, then MXF package metadata, then the BWF `time_reference`. That last one counts samples since midnight, not frames. Absent all three, the clip starts at zero.
  - name: Growing files
    description: Editing a recording that is still being written
    body: |
      Only MXF OP1a and transport streams may be edited while a recorder is still writing them. `GrowingSource` polls the size every five seconds and extends the packet index from the last complete group of pictures.

      The reported duration deliberately trails the real end by two seconds. On Windows the file has to be opened with `FILE_SHARE_WRITE`, or we lock the recorder out and ruin the capture. A file counts as finished after a minute without growth.
  - name: C++ ownership of libav objects
    description: Use the RAII wrappers
    body: |
      Use `FramePtr`, `PacketPtr` and `CodecContextPtr` from `codecs/src/av_ptr.h`. Reviewers reject bare `av_frame_free` calls. A reused packet still needs unreferencing on every loop iteration, including early `continue` paths; `ScopedUnref` handles that.
  - name: Chroma siting
    description: Half-pixel colour fringe on red text
    body: |
      H.264 and HEVC normally use left-sited chroma, while JPEG is centred. Assuming centred everywhere shifted saturated edges by half a pixel. The upsampling shader now takes `chroma_offset` from the stream's declared location.

  - name: Colour pipeline
    description: Working space, transforms and output tagging
    body: |
      ## Stages
      1. The input transform converts each source to scene-linear light with Rec.2020 primaries.
      2. Effects and compositing run there, in `Rgba16Float`.
      3. The output transform converts to the sequence's delivery space.
      4. For the viewer only, a display transform adapts that to the monitor profile.

      Values below zero and above one are legal until step three. Effects must not clamp them. An effect that wants perceptual values declares `Space::Log` and the graph inserts conversions around it.

      ## Guessing untagged input
      - Up to 576 lines: BT.601 matrix.
      - Anything larger: BT.709.
      - Eight-bit stills: sRGB.
      - EXR: linear with 709 primaries.

      ## Output tags
      We always write primaries, transfer and matrix in both the bitstream and the container. Standard delivery is tagged 1-1-1. Apple's players display that with a gamma near 1.96 instead of 2.4, so the exported file looks paler in QuickTime Player than in our viewer. This is reported as a bug about monthly. The pixels are correct, and baking in a compensation makes them too dark everywhere else. Point people to the Match Mac Players viewing option.

      ## Ownership
      All matrices and curves are defined in `crates/kw-color`. Shader constants are generated from there, so do not paste coefficients into WGSL. Screenshots of the viewer include the display transform and are useless for numerical comparison; use Export Still.
    prompt: |
      A customer says their finished film looks washed out. They graded it in our viewer on a MacBook, exported H.264 and opened it in QuickTime Player, where it is visibly paler. The same file looks fine on their television. Should we be adjusting gamma on the way out?
  - name: Compositor uses premultiplied alpha
    description: Dark halos indicate a straight-alpha texture
    body: |
      Every texture between graph nodes is premultiplied. Colour operations must divide by alpha, work, then multiply again, using the helpers in `shaders/lib/alpha.wgsl`. Blurring or scaling straight alpha causes dark outlines around soft edges.
    prompt: logos with transparency get a dark outline when scaled down
  - name: Why wgpu
    description: Choice of graphics abstraction
    body: |
      We render with wgpu, on Metal, D3D12 and Vulkan. Qt's RHI was the other candidate, but it would have tied the engine to Qt and made the headless renderer depend on a GUI toolkit. OpenGL was rejected because it is deprecated on macOS and lacks compute there.

      The price is some unsafe code for sharing native textures, all confined to `crates/kw-gpu/src/interop/`. Do not enable the GL backend as a fallback; none of our storage-texture passes work on it.
  - name: GPU device loss
    description: Recovering after a driver reset or sleep
    body: |
      `DXGI_ERROR_DEVICE_REMOVED` arrives after driver updates, waking from sleep or unplugging an external GPU. `GpuContext::recreate()` builds a new device and increments `generation`.

      Anything holding a texture, buffer or pipeline must compare its stored generation before use and rebuild if it differs. Static caches are the usual offenders. An export retries the current frame once, then fails with a clear message. Exercise this using Debug > Simulate Device Loss; three losses within a minute switch the session to software rendering.
    prompt: Viewer stays black after the laptop wakes up, log has DXGI_ERROR_DEVICE_REMOVED
  - name: Uniform struct padding
    body: |
      WGSL aligns `vec3<f32>` to 16 bytes, whereas Rust's `[f32; 3]` aligns to four. Derive `ShaderType` for uniform structs instead of casting bytes by hand. The symptom of a mismatch is one parameter controlling its neighbour.
    prompt: I added a vec3 tint to the vignette uniforms and now the fields after it have garbage values
  - name: Texture pool
    body: |
      Obtain intermediates from `TexturePool::lease(desc)`; creating textures per frame stalls D3D12. Leased textures contain whatever was last drawn, so clear them unless every pixel is overwritten. `KW_POISON_TEXTURES=1` fills them with magenta to expose mistakes.
  - name: Readback row alignment
    description: Copies from the GPU need 256-byte rows
    body: |
      `copy_texture_to_buffer` requires `bytes_per_row` to be a multiple of 256. `Readback` pads rows and rotates three staging buffers so the encoder never waits on mapping. Pass its stride onward instead of repacking.
  - name: Shader hot reload
    body: |
      Debug builds started with `KW_SHADER_DIR=shaders` watch that folder and rebuild pipelines on save. A compile error keeps the previous pipeline and prints to the console. Release builds embed the sources and ignore the variable.
    prompt: how can I iterate on a wgsl file without restarting the app every time
  - name: Pipeline warm-up
    description: Hitch the first time an effect is played
    body: |
      Compiling a pipeline takes up to 300 ms on some Windows drivers, which showed as a stutter the first time playback reached any given effect. `PipelineWarmer` now compiles everything a project uses on a background thread after loading, and again whenever an effect is added.

      Variants have to be listed in the effect's `permutations()` or they are missed. Prefer a uniform branch to a new variant unless profiling shows a real gain; the keyer once had 96 of them.
  - name: LUT sampling
    description: Cube files use tetrahedral interpolation
    body: |
      `.cube` tables are stored with red varying fastest and sampled tetrahedrally, since trilinear tints the greys. Honour `DOMAIN_MIN` and `DOMAIN_MAX`. The parser accepts a BOM and CRLF endings, and sizes from 2 to 129.
  - name: HDR tone mapping
    description: Mixing HLG and PQ footage into SDR sequences
    body: |
      HDR sources in an SDR sequence are tone mapped per clip at input, with reference white at 203 nits and a soft shoulder applied to the largest RGB component to preserve hue. Without it, HLG phone footage has blown-out skies and orange skin.

      Peak brightness comes from MaxCLL when it is plausible, otherwise 1000 nits is assumed. We deliberately do not measure the peak per frame, because exposure visibly pumped. Dynamic metadata is ignored.
    prompt: HLG clips have blown-out highlights when dropped into an SDR sequence
  - name: Scopes tap before the display transform
    description: Waveform monitor and vectorscope input
    body: |
      The waveform monitor, parade and vectorscope read the delivery-space image, never the monitor-adapted one. They accumulate with compute atomics at 15 Hz during playback and stop completely while their panel is hidden.
  - name: Gaussian blur downsampling
    body: |
      Above sigma 12 the blur halves resolution repeatedly, runs two separable passes and scales back up. Adjacent levels are cross-faded near each threshold; without that, an animated radius visibly pops as it crosses one.
  - name: Render graph evaluation
    description: From sequence to GPU passes
    body: |
      ## Phases
      `kw_render::plan(sequence, tick)` produces a graph of plain data without touching the GPU or any decoder. `execute(graph)` then fetches sources and records passes. Keeping these apart lets us plan far ahead for prefetching and test most logic without a graphics adapter.

      ## Optimisations, in order
      - **Identity removal:** nodes whose parameters do nothing are dropped.
      - **Occlusion:** layers under an opaque, full-frame layer in Normal mode are removed, so they are never decoded.
      - **Transform folding:** consecutive affine transforms become one matrix and one resampling.
      - **Region propagation:** each node is asked which input rectangle it needs for a given output rectangle.
      - **Fusion:** neighbouring per-pixel colour operations share a pass.

      ## Regions
      The default `input_region()` returns the output rectangle unchanged. That is wrong for anything that reads neighbouring pixels or draws outside its source. Glows and drop shadows must grow both `input_region()` and `output_bounds()` by their reach, or they are cut off in a hard straight line at the layer's bounding box. This only shows on layers smaller than the frame, so try a small title.

      ## Debugging
      `KW_GRAPH_DUMP=dir` writes a Graphviz file per frame, before and after optimisation. `KW_GRAPH_OPT=0` disables all five steps. If the picture changes with that switch, some node is misreporting its opacity, identity or bounds; the optimiser itself has rarely been at fault.
    prompt: The new glow gets cut off in a straight line at the edge of small titles
  - name: Dither on final quantisation
    description: Avoiding banding in eight-bit output
    body: |
      Blue-noise dither is added once, when converting to eight bits. The pattern is seeded by frame number so repeated exports are identical. Exact black and white are left untouched, keeping letterbox bars clean.
    prompt: Smooth sky gradients come out with visible steps in 8-bit files
  - name: Blend modes use display gamma
    description: Overlay and Soft Light are exceptions to linear compositing
    body: |
      Overlay, Soft Light and Hard Light convert to gamma-encoded values before blending, because designers expect mid grey to be neutral. Normal, Add and Multiply remain linear. The table is `BlendMode::space()`.
  - name: Adapter choice on hybrid laptops
    body: |
      We request the high-performance adapter and create the hardware decoder on that same device, matched by LUID on Windows. Letting each choose independently sent every frame through system memory. The preference is stored by vendor and device id, never by index.
  - name: Driver blocklist
    description: Where graphics workarounds are declared
    body: |
      Workarounds for particular drivers belong in `resources/gpu-quirks.toml`, keyed by vendor, device range, operating system and driver version. Code asks `quirks.has(Quirk::NoZeroCopy)` and never inspects the vendor itself.

      Every entry needs an issue number and, once the vendor ships a fix, an upper version bound. Windows driver versions have four numeric parts and must be compared numerically; a string comparison once disabled acceleration for everybody on a newer driver. `--ignore-gpu-quirks` lets a reporter check whether an entry is still needed.
  - name: NaN pixels spread through blurs
    description: Black squares traced to pow of a negative value
    body: |
      Flickering black squares came from `pow()` on negative wide-gamut values: one NaN pixel grows with every blur pass. Use `signed_pow` from `shaders/lib/math.wgsl`. View > Debug > Highlight Invalid Pixels locates the first offending node.
  - name: Capturing a GPU frame
    description: Using RenderDoc and Xcode with offscreen work
    body: |
      Our compositing is offscreen, so ordinary capture hotkeys only catch Qt's presentation. Choose Debug > Capture Next Render, which brackets one graph execution for RenderDoc or Xcode. Give every pass a label.
  - name: Video memory budget
    description: Behaviour on cards with little VRAM
    body: |
      `VramBudget` aims for 70 percent of what the operating system reports as available, polled every second. Under pressure it releases idle intermediates first, then uploaded source frames, then shortens the look-ahead. Exports additionally fall back to rendering in horizontal strips.

      On unified-memory machines, the GPU and the RAM cache draw from a single allowance. Counting them separately pushed 8 GB laptops deep into swap. Allocation failures are caught with an error scope and retried once after trimming.
  - name: Downscale filter
    body: |
      Export shrinks with a Lanczos kernel widened by the scale factor; playback uses mipmapped bilinear. Lanczos runs on log-encoded values, since in linear light its negative lobes draw black rings around bright highlights.
  - name: Chroma keyer stages
    description: Matte generation and despill are separate
    body: |
      The keyer computes its matte from unmodified colour, then applies choke and softness, then despills. Despill covers the entire foreground, including opaque areas. The eyedropper averages a 5 by 5 patch from the effect's input, not from the viewer.
  - name: Windows watchdog and long dispatches
    description: Split heavy compute work into tiles
    body: |
      Windows resets the graphics driver when a single submission runs for about two seconds. Temporal noise reduction at 8K exceeded that on integrated chips. Heavy effects must use `TiledDispatch`, which measures the first tile and sizes subsequent submissions to roughly 50 ms.

      Several dispatches in one command buffer do not help; they have to be submitted separately. Support must not tell customers to raise `TdrDelay` in the registry, as that just hides our problem and freezes their desktop.
  - name: Mask feathering
    description: Distance fields instead of blurred shapes
    body: |
      Bezier masks are flattened to polylines and rendered as signed distance fields, so feather and expansion cost the same at any size. Points are stored in normalised source coordinates. Animated paths need equal vertex counts at every keyframe.

  - name: Audio callback rules
    description: What may and may not happen on the real-time thread
    body: |
      ## Forbidden in the callback
      `Engine::process` in `crates/kw-audio/src/engine.rs` has about five milliseconds per block. It must never:
      - allocate or free memory, which includes dropping the last `Arc` to anything;
      - take a mutex, even one that is almost never contended;
      - log, format strings or touch the file system;
      - emit a Qt signal or call into a decoder.

      ## Getting data in
      Feeder threads decode two seconds ahead into one ring buffer per clip. Parameter changes arrive through a single-producer queue. Structural changes are made by building a complete new `MixGraph` elsewhere and swapping a pointer at a block boundary.

      ## Getting data out
      The retired graph goes into the `trash` queue, where a housekeeping thread destroys it. Meter values are atomics. For diagnostics, push a fixed-size `RtEvent` using `rt_trace!`; it is turned into a proper log line later.

      ## When input is late
      Output silence for that clip, count an underrun and carry on. Waiting would turn one missing source into a dropout on all of them.

      ## Enforcement
      Debug builds install an allocator guard that aborts with `allocation on realtime thread`. Do not wrap code in `permit_alloc` to quieten it. Block size varies from call to call on some backends, so scratch buffers are sized for `MAX_BLOCK`, currently 4096 frames, and larger requests are processed in pieces.
    prompt: Add a log line in Engine::process whenever a block takes too long
  - name: Audio is the master clock
    description: Video follows the samples actually played
    body: |
      Playback position is derived from samples consumed by the output device, minus its reported latency. Video chooses whichever frame matches and drops late ones; sound is never stretched to catch up. A sequence without any sound still runs a silent stream for this purpose.

      Wireless headphones often under-report their delay by 100 ms or more, so Preferences has a manual offset saved per device. With no output device at all, `NullSink` simulates one from the monotonic clock.
    prompt: Picture is ahead of the sound, but only on Bluetooth headphones
  - name: Resampling happens per source
    body: |
      The mixer runs at the sequence rate, normally 48 kHz. Each source has its own sinc resampler, which must be reset after seeking and primed with 64 earlier samples. A second resampler at the output handles mismatched devices.
  - name: Micro-fades at cuts
    description: Removing clicks at edit points
    body: |
      Every audio edit gets an invisible 2 ms ramp to avoid a discontinuity. It is skipped when both sides are contiguous samples from the same source, because otherwise a plain razor cut through a sustained note is audible.
    prompt: I can hear a tiny dip where I razored a held note, even though nothing was moved
  - name: Loudness normalisation
    description: Two-pass measurement and delivery targets
    body: |
      Export normalisation measures integrated loudness over the whole mix first, then applies one constant gain. Presets are -23 LUFS for European broadcast, -24 for North American and -14 for streaming, with a true-peak ceiling of -1 dBTP measured at four times oversampling.

      If the gain would breach the ceiling, we warn and stop short unless the user has enabled the limiter. Pure silence measures negative infinity and must bypass the gain. The LFE channel is excluded from measurement.
    prompt: Add a -16 LUFS podcast target to the export dialog
  - name: Pan law
    body: |
      Mono tracks use constant-power panning, giving -3 dB per side at centre. Stereo tracks use a balance control with unity at centre. People comparing the two sometimes report a level bug; the difference is intended.
  - name: Surround channel order
    body: |
      Internally 5.1 is L, R, C, LFE, Ls, Rs. Reorder only at codec and device boundaries through `ChannelMap`. Stereo downmix adds centre and surrounds at -3 dB and discards LFE. Dialogue from one side suggests film order slipped through.
  - name: Waveform peak files
    description: Format of the cached audio overview
    body: |
      `.kwpeaks` files hold minimum and maximum pairs as i16 per channel, at 256, 4096 and 65536 samples per bucket. Drawing picks the nearest finer level. Clip gain is applied when painting, so changing volume never regenerates them.
    prompt: Do we need to rebuild the waveform peaks when clip gain changes?
  - name: Output device hot-plug
    description: Unplugging headphones during playback
    body: |
      WASAPI reports `AUDCLNT_E_DEVICE_INVALIDATED` when the endpoint disappears. We pause, reopen on the system default and stay paused, so that confidential material does not suddenly play from the speakers.

      Reopening must be posted to the control thread; doing it inside the notification callback deadlocks. Docks send a burst of notifications, hence the 300 ms debounce. If the user picked a specific interface, keep that preference and return to it when it reappears instead of overwriting it with the fallback.
    prompt: app hangs when I unplug my USB audio interface on Windows
  - name: Denormals in filters
    description: CPU spikes during silence
    body: |
      Reverb tails and EQ state decaying towards zero became subnormal floats and multiplied CPU use twentyfold during silence. `DenormalGuard` enables flush-to-zero for the duration of each block. Offline mixdown threads need it as well.
  - name: VST3 latency compensation
    description: Aligning tracks with look-ahead processors
    body: |
      Each insert reports its delay in samples, and `MixGraph::align()` pads the shorter paths so that everything reaches the master together. Bypassed inserts retain their delay, which keeps toggling free of jumps. A `kLatencyChanged` restart request triggers a graph rebuild.

      For export, render the total latency as extra samples and discard that many from the start. Automation must be read at the compensated time too; forgetting that made fades happen early on any track following a look-ahead limiter.
  - name: Scrub audio grains
    body: |
      Dragging the playhead plays 60 ms windowed grains at original pitch, at most one every 30 ms. Track inserts are bypassed while scrubbing. Holding the mouse still must give silence, not a repeating buzz.
  - name: Pitch-preserving stretch
    description: Limits of Maintain Pitch
    body: |
      Maintain Pitch uses WSOLA between half and double speed and a phase vocoder outside that range. All channels share one set of splice points; processing them independently made the stereo image wander.
  - name: Voice-over recording
    description: Capture path, alignment and permissions
    body: |
      ## Flow
      Arming a track opens the input straight away so the meter works. Record starts a three-second pre-roll, which is captured too and becomes the clip's head handle. Takes go to `Recordings/` beside the project as 24-bit broadcast WAV, named after the track with a running number.

      ## Safety
      - The writer refreshes the header every second, so a crash leaves a playable file.
      - Space is reserved for an RF64 header in case a take passes 4 GB.
      - Undo removes the clip from the timeline but never deletes the recording.
      - The armed track is muted during capture to prevent feedback.

      ## Alignment
      The new clip is moved earlier by input latency plus output latency, since the performer reacts to what they hear. Separate input and output devices have separate clocks; we measure the ratio and correct it afterwards for takes longer than five minutes.

      ## macOS
      Capture needs both `NSMicrophoneUsageDescription` in the plist and the `com.apple.security.device.audio-input` entitlement. With the entitlement missing, the signed app shows no permission request and no error: the stream opens and delivers nothing but zeros. Development builds started from a terminal inherit the terminal's permission, which hides the problem. Always check this using the packaged application.

      Software monitoring is off by default because the round trip distracts speakers. Most interfaces offer direct monitoring, and the tooltip says so.
    prompt: |
      Narration works when I run from my build directory. In the signed Mac build every take is completely flat. There is no permission popup and nothing in the log, and the WAV has the right length but contains only zeros. What is different?
  - name: Meter ballistics
    description: Peak hold and decay
    body: |
      Level meters rise instantly, fall at 20 dB per second and hold peaks for 1.5 seconds. The overload lamp latches until clicked. Decay uses elapsed time, not repaint count, so it looks identical on 144 Hz displays.
  - name: Auto-ducking writes keyframes
    description: Why it is not a live sidechain
    body: |
      Duck Music analyses tracks tagged as dialogue and writes ordinary volume keyframes onto a separate gain lane of the music clip. We chose this over a sidechain compressor because editors want to see and adjust each dip, and because the fade can begin before the first word.

      Pauses under 800 ms are bridged. Running the command again replaces only the generated lane and leaves manual volume alone. The result does not follow later edits; a stale badge appears instead.
    prompt: Background music should get quieter by itself when someone talks. Does that update after the interview is recut?
  - name: Solo is monitoring only
    body: |
      Mute affects exports; solo does not. Soloing a track implicitly keeps its destination buses and reverb returns audible. The export dialog shows a reminder when any solo is active, since what was heard will differ.
  - name: Fader taper and smoothing
    description: Gain units and zipper noise
    body: |
      Gain is saved in decibels, with -96 treated as silence and +12 as the maximum. The mixer ramps linear amplitude across 10 ms using `SmoothedGain`. Applying a new value once per block causes zipper noise.
  - name: Linux sound backends
    description: PipeWire first, ALSA last
    body: |
      We try PipeWire, then PulseAudio, then ALSA's `default` device. Never open `hw:0` directly, as it takes the card from other applications. Override with `KW_AUDIO_BACKEND`. JACK users are served through PipeWire's compatibility layer.
  - name: Samples per frame are not constant
    description: 48 kHz against 29.97 fps
    body: |
      At 29.97 fps a frame spans 1601.6 samples. Rounding to 1602 for each frame made exported sound about 0.9 seconds too long per hour, and a broadcaster's automated check rejected the file.

      Compute the boundaries from absolute position instead: `sample_at(n + 1) - sample_at(n)`. This yields a repeating five-frame cadence totalling 8008 samples. The MXF writer demands a particular phase of that cadence, so it rebuffers through `CadenceFifo` when an export begins mid-sequence.
  - name: Stem export
    body: |
      Stems are written in one pass, one WAV per submix bus, all with identical start and length. They are tapped after the bus fader and before master inserts, so their sum differs from a limited master.
  - name: Equaliser filter topology
    description: State-variable filters replace biquads
    body: |
      The parametric EQ uses state-variable filters because direct-form biquads blew up under fast frequency automation. Centre frequency is clamped to 0.49 of the sample rate. The curve in the panel comes from the same coefficients.
  - name: Speech denoiser model
    description: Packaging and framing for Clean Voice
    body: |
      Clean Voice runs a small recurrent network on the CPU, in 480-sample hops at 48 kHz. The weights ship in `resources/models/`; nothing is downloaded and no audio leaves the machine.

      Its hidden state takes about half a second to settle, so the effect requests that much pre-roll ahead of the clip's In point. Otherwise each clip opens with a burst of hiss. The Amount control mixes with a delayed dry signal; an undelayed one produces comb filtering.
  - name: Audio crossfade curves
    description: Equal power is the default
    body: |
      Crossfades default to equal power, which suits unrelated material. Equal gain is offered for two pieces of the same recording, where equal power swells by 3 dB. Audio fades may have sub-frame lengths, unlike picture transitions.
  - name: Control surface mapping
    description: Motorised faders over MIDI
    body: |
      `kw-surface` speaks the Mackie Control protocol. Faders are 14-bit pitch-bend messages, one channel each. Suppress position feedback while a fader reports touch, or the motor fights the user's finger. Banks move eight tracks at a time.

  - name: Rust and C++ boundary
    description: Rules for the cxx bridge
    body: |
      ## Layout
      All crossings are declared in `crates/kw-bridge/src/`, one module per area, using `cxx`. The interface calls the core, and the core calls the codecs. The interface never calls the codecs directly, and no Qt type appears in a bridge signature.

      ## Data
      - Pass ids and small value structs. Never hand out references into the document.
      - Pixel data crosses as an opaque `FrameHandle` with shared ownership.
      - Prefer one call returning a vector to a call per clip.

      ## Errors
      A C++ function that can throw must be declared as returning `Result`, or the exception terminates the process. In the other direction a Rust panic aborts at the boundary, so entry points are wrapped in `guarded()`, which converts it to an error and marks the session as needing a recovery save.

      ## Strings
      `rust::Str` does not own its bytes. Building one from `name.toUtf8().constData()` and keeping it past that statement leaves it pointing at a destroyed temporary, seen as bin names turning into random characters in release builds only. Use `toRust(QString)` from `ui/bridge/strings.h`, which returns an owned value. File paths use `NativePath` because they need not be valid Unicode.

      ## Generated headers
      They are written under `build/cxxbridge/` and never committed. If the compiler cannot see a function you have just added, build the `kw_bridge_headers` target first; the editor's language server will not trigger it.
    prompt: Bin names turn into random characters after renaming, only in release builds. I think it's where the QString is handed to Rust.
  - name: Core events reach Qt through a queue
    description: Never touch widgets from worker threads
    body: |
      Core callbacks fire on arbitrary threads. Post them through `CoreEventPump`, which delivers on the GUI thread and coalesces duplicates. Calling a widget directly gives `QObject::setParent: Cannot set parent, new parent is in a different thread`, or a later crash.
    prompt: "Getting 'QObject::setParent: Cannot set parent, new parent is in a different thread' when an import finishes"
  - name: Widgets instead of QML
    description: Interface technology decision
    body: |
      The interface is Qt Widgets throughout. We prototyped the inspector in QML and dropped it: embedding Quick scenes in floating docks broke keyboard focus, added a second graphics context next to our own and increased start-up by most of a second.

      Dense desktop controls, native menus and tree views were also further along in Widgets. Do not add a dependency on `Qt6::Quick`, even for a welcome screen. Small animations can use `QVariantAnimation`.
    prompt: Build a new welcome screen in QML with animated recent-project cards
  - name: Timeline painting
    description: Keep paintEvent proportional to what is visible
    body: |
      `TimelineCanvas` is one custom widget, not a `QGraphicsScene`. It asks the core for items intersecting the visible range and merges clips narrower than two pixels into a single bar. The playhead is on an overlay, so moving it invalidates only two thin strips.

      Clip rectangles are intersected with the viewport before drawing, since coordinates overflow at maximum zoom. Elided labels are cached as `QStaticText`. The budget is 4 ms per repaint on the 5,000-clip stress project.
    prompt: timeline repaint is slow when zoomed out on thousands of clips
  - name: Fractional display scaling
    body: |
      Allocate pixmaps at size times `devicePixelRatioF()` and set their ratio. The integer variant is wrong at 125 and 150 percent. Include the ratio in cache keys, since a window can move between monitors.
    prompt: Custom-drawn badges are fuzzy at 150% scaling on my second monitor
  - name: Theme tokens
    description: No literal colours in widget code
    body: |
      Take colours from `Theme::color(Token::...)`, defined in `ui/theme/tokens.json`. Avoid per-widget `setStyleSheet`, which is slow and ignores theme changes. Surfaces around the viewer must stay neutral grey so they do not bias grading.
  - name: Registering shortcuts
    description: Every command goes through ActionRegistry
    body: |
      Declare commands in `ui/actions/registry.cpp` with a stable id such as `timeline.split`, a context and a default binding. That one entry feeds the menus, the command palette and the keyboard editor. A bare `QShortcut` cannot be remapped and may trigger `Ambiguous shortcut overload`.

      User keymaps store only differences from the defaults, by id, so renaming an id discards somebody's customisation. Single-letter bindings are suppressed while a text field has focus. Add the equivalent to the two alternative keymaps in `resources/keymaps/`.
    prompt: Add a keyboard shortcut for toggling the safe-area overlay
  - name: Dock layout persistence
    body: |
      ## Saving
      A workspace is the output of `QMainWindow::saveState()` plus window geometry and a small JSON object for each panel. Workspaces belong to the user, not to the project. The current arrangement is written on quit and when switching, into `workspaces/` under the configuration folder.

      ## Restoring
      - Every dock needs a unique, permanent `objectName` or `restoreState()` skips it. Never use the translated title.
      - Create all docks before restoring, even if their contents are built later.
      - Restore geometry first and state second.
      - For a maximised window, wait for the first resize event. Otherwise the splitters are fitted to the smaller size and the timeline shrinks a little on every launch.

      ## Missing screens
      Floating panels whose saved screen no longer exists are moved onto the primary display by `WorkspaceManager::rescueOffscreen()`. A panel counts as reachable when at least 80 pixels of its title bar are visible. The rescued position is not saved unless the user moves the panel, so reconnecting the monitor brings back the old arrangement.

      ## Adding a panel
      Older saved states know nothing about a new dock, and Qt leaves it wherever it was first added. Give it a `defaultNeighbour` so it appears as a tab beside something sensible. Then regenerate the built-in Edit, Colour and Audio workspaces using Debug > Export Workspace.

      Do not increase the state version number for an addition. Doing so throws away every customised layout, which happened in 2.3 and was not forgiven quickly.
    prompt: |
      I'm adding a Markers panel as a new dock. For people with a saved workspace it shows up squeezed against the left edge. I was thinking of bumping the saveState version so everyone gets the new default. Any reason not to?
  - name: Translatable strings
    description: Placeholders, plurals and core messages
    body: |
      Wrap whole sentences in `tr()`, with `%1` placeholders and `%n` for plurals; never concatenate fragments. The Rust core returns message codes, not English. Only commit changes to the source `.ts` file, as translators own the rest.
    prompt: Show "3 clips were moved" in the status bar, and make sure it can be translated
  - name: Avoid modal dialogs
    description: Product owner feedback on confirmations
    body: |
      Do not ask for confirmation before anything that can be undone, and do not report background failures in a message box.

      **Why:** editors work from the keyboard at speed, and a dialog that steals focus turns their next keystroke into an answer. The product owner removed eleven such prompts in one afternoon and asked that none come back.

      **How to apply:** perform the action and show a `Toast` with an Undo link. Reserve modals for overwriting or deleting files on disk.
    prompt: Pop up an "Are you sure?" box before removing a track that still has stuff on it
  - name: Viewer on Wayland
    description: Native surface lifetime when undocking
    body: |
      Undocking the viewer destroys its `wl_surface`. Drop the swapchain on `SurfaceAboutToBeDestroyed` and recreate it at the next expose, or the compositor disconnects us with a protocol error. Hidden windows receive no frame callbacks, so never block on presenting.
  - name: Bin model updates
    description: Do not reset the whole model
    body: |
      `BinModel` applies core diffs using row insertions, removals and `dataChanged`. Calling `beginResetModel()` collapses every folder and loses the selection. Indexes carry a `MediaId`, never a pointer. Debug builds attach `QAbstractItemModelTester`.
  - name: Accessibility of custom widgets
    description: Screen readers, focus and contrast
    body: |
      ## Baseline
      Everything possible with a mouse needs a keyboard route. Icon-only buttons need `setAccessibleName`; a tooltip does not count. An education customer audits this each year, and their findings block the release.

      ## Timeline
      As the canvas is a single painted widget, `TimelineAccessible` exposes a virtual tree of tracks and clips.
      - Only visible clips plus the focused one are instantiated.
      - A clip's name is read as title, track, start and duration, in that order.
      - Times are spoken as words through `spokenTimecode()`, since readers otherwise treat the colons as a time of day.
      - Interfaces are cached by id and must be unregistered when the clip is deleted.

      ## Announcements
      Do not send value-changed events for the playhead during playback. NVDA queues every one and keeps reading numbers for a minute after stopping. Announce the position once, when the transport halts. Edits announce their undo label.

      ## Visual
      - Text needs 4.5 to 1 contrast in both themes.
      - State is never shown by hue alone: offline clips get stripes, and disabled ones get a struck-through label.
      - The focus ring is two pixels wide and must not be styled away.
      - Respect the system's reduced-motion preference for scrolling and panel animation.

      Check by hand with VoiceOver and NVDA. Orca works for standard controls, but its handling of our virtual tree is still incomplete.
    prompt: NVDA keeps reading out numbers long after I hit stop
  - name: Decimal commas
    description: Locale broke number parsing in C libraries
    body: |
      Qt adopts the system C locale on Unix, after which `strtod` reads `0.5` as zero on German systems. `main.cpp` resets `LC_NUMERIC` to `C`. Use `std::from_chars` for files and `QLocale` only for what users see or type.
    prompt: On Linux with a German locale, 0.5 gets parsed as 0
  - name: Trackpad zoom and scroll
    body: |
      Prefer `pixelDelta()` when present and accumulate `angleDelta()` otherwise; high-resolution wheels send far less than 120 per event. Pinch arrives as `QNativeGestureEvent`. Zoom anchors under the pointer for gestures and at the playhead for keys.
  - name: Dropping files from the desktop
    description: Return from dropEvent immediately
    body: |
      Explorer is frozen for as long as our `dropEvent` runs, so collect the URLs, queue the import and return. During the hover we show a placeholder of five seconds, as real durations are not known yet.

      Always accept with `Qt::CopyAction`. Accepting the proposed action once let a Shift-drag count as a move, and the file manager removed the originals. Drops also fail silently when the editor runs elevated, which explains most reports that dragging does nothing.
  - name: Icon assets
    body: |
      Icons are single-colour SVGs in `ui/icons/`, drawn on a 16-pixel grid and tinted by `IconEngine`. Convert text to outlines and avoid masks or filters, which our minimum Qt renders badly. List new ones in `icons.qrc`.
  - name: Inspector is generated from descriptors
    description: No hand-built effect panels
    body: |
      `InspectorBuilder` creates controls from each effect's `ParamDesc` list. For a special control, add a `UiHint` and a factory. Wrap programmatic updates in `QSignalBlocker`, otherwise refreshing a spin box writes its rounded value back to the document.
  - name: macOS menu roles
    body: |
      Qt moves actions whose text starts with Settings, Options or Setup into the application menu. That made Setup Sequence replace Preferences. Give every action `QAction::NoRole`, apart from the real About, Preferences and Quit.
  - name: Timecode entry field
    description: Shorthand accepted when typing a position
    body: |
      `TimecodeEdit` fills digits from the right, so `1215` means twelve seconds and fifteen frames. A full stop stands for a pair of zeros. A leading plus or minus makes the entry relative, and overflowing fields carry, so `+90` at 25 fps advances three seconds and fifteen frames.

      Invalid input shakes the field and keeps focus. Escape restores the earlier value. Both keypad separators are accepted, because many European keyboards put a comma there. The field stays left-to-right in every language.
  - name: Interface wording
    description: House style for labels and errors
    body: |
      Menus and buttons use Title Case; everything else uses sentence case. Say sequence for the object and timeline for the panel. Say export, not render, for making a file. Errors state what happened and what to try, without apologising.
  - name: Preferences storage
    description: Typed keys over an INI file
    body: |
      Declare settings in `ui/prefs/keys.h` with a type and default, then read through `Prefs::get`. We force INI format on all platforms. Defaults are never written out, so improving one reaches existing users.
  - name: Full-screen output on a second display
    description: Clean feed window behaviour
    body: |
      Clean Feed is a borderless window covering the chosen screen, not a true full-screen window. On macOS the native mode creates a separate Space and blanks other monitors for some users; on Windows, exclusive mode minimises when focus returns to the editor.

      It has `Qt::WindowDoesNotAcceptFocus` so transport keys keep working, and it never shows overlays. Screens are remembered by serial number. The window closes on `screenRemoved` instead of jumping on top of the main interface.
  - name: Context menu crash
    body: |
      `QMenu::exec()` spins a nested event loop, during which the clicked item can be deleted by a background update. Use `popup()` with `WA_DeleteOnClose`, capture ids in the lambdas and look the item up again when triggered.
  - name: Searching the bin
    description: Matching and sort order
    body: |
      Bin search folds case and accents and requires every word to match the name, comments or tags. It waits 150 ms after typing. Sorting uses `QCollator` in numeric mode so Take 2 precedes Take 10.

  - name: Plugin ABI stability
    description: How the C interface may evolve
    body: |
      ## Promise
      A plugin built against any 2.x SDK loads in every later 2.x host. The whole contract is `sdk/include/kw_plugin.h`, in plain C99. The C++ and Rust wrappers are conveniences compiled into the plugin and carry no guarantee of their own.

      ## Allowed
      - Appending fields to a struct that starts with `struct_size`. Check `KW_HAS_FIELD` before reading them.
      - Adding a new suite, fetched by name and version through `get_suite`.
      - Adding enum values, provided older plugins are never sent them.

      ## Not allowed
      - Reordering, removing or retyping anything.
      - Using `bool`, `long`, bit fields or bare enums in a struct. Use fixed-width integers.
      - Passing structs by value or embedding one extensible struct in another.
      - Changing the thread on which an existing callback is made.

      ## Memory
      Whoever allocates also frees. On Windows a plugin may use a different C runtime, so releasing its strings with our allocator corrupts the heap. Strings returned to the host are copied immediately and need only stay valid until the next call on that instance.

      ## Verification
      `cargo xtask abi-check` compares sizes and offsets against `sdk/abi/baseline.json`. We also keep compiled sample plugins from each released SDK and load them in CI. Never rebuild these; their age is the point.

      Deprecated functions log one warning per session in developer mode and keep working until the next major version.
    prompt: I need to add a pixel aspect field in the middle of the render args struct in kw_plugin.h
  - name: Plugin scanning
    description: Discovery cache and quarantine
    body: |
      New or changed plugins are loaded by the `kw-scan` helper, and the results are cached in `plugin-cache.json` by path, size and modification time. One that crashes or takes over thirty seconds is quarantined and stays hidden until its file changes or the user chooses Rescan All.

      Licence dialogs opened during load are the commonest reason for a timeout. On macOS, check the timestamp of the executable inside the bundle; vendor installers frequently leave the outer folder's date unchanged.
    prompt: A plugin timed out once at startup and now never appears in the list again
  - name: Missing plugins keep their data
    body: |
      An effect whose plugin is not installed loads as `UnknownEffect`, passes the image through and writes its parameters back unchanged on save. Never drop it. People routinely move projects between machines with different plugins.
    prompt: What happens to an effect's settings if I save the project on a machine that doesn't have the plugin?
  - name: OpenFX images are bottom-up
    description: Coordinate conversion in the OFX adapter
    body: |
      OpenFX puts the origin at bottom left, whereas ours is top left. `ofx/adapter.cpp` flips images, regions and point parameters. We make a real copy, because several commercial plugins crash when given negative row bytes.
  - name: Parameter ids are permanent
    description: Renaming breaks saved projects
    body: |
      Projects refer to effect parameters by string id and to choices by string value. Change labels freely but leave ids alone, typos included: `raduis` in the vignette is staying. Changed units need a new id and an `upgrade_params` hook.
    prompt: fix the typo "raduis" in the vignette effect
  - name: Plugin thread safety levels
    description: Scheduling third-party render calls
    body: |
      Plugins declare `KW_THREAD_UNSAFE`, `KW_THREAD_INSTANCE` or `KW_THREAD_FULL`. Unsafe ones share a lock per binary, instance-safe ones get a lock per instance, and fully safe ones may render several frames at once. An absent declaration means unsafe.

      Some vendors claim more than they deliver, typically showing as frames swapped or torn during export only. `resources/plugin-overrides.toml` can lower the level by identifier and version. Creation, destruction and custom interface calls always happen on the main thread, regardless of level.
  - name: Lua scripting sandbox
    description: What user scripts can reach
    body: |
      ## Environment
      Scripts run in Lua 5.4 without `io`, `os.execute` or native modules. Each run gets a fresh interpreter, limited to 256 MB. File access goes through `kw.files`, restricted to locations the user picked. Scripts are found in the per-user `scripts/` folder and listed in the Tools menu; a project can never embed one or run one on opening.

      ## Object model
      - `kw.project`, `kw.sequence` and `kw.selection` are the entry points.
      - Objects are thin wrappers around ids. Using one after deletion raises `stale handle`.
      - Collections are indexed from one, as Lua authors expect.
      - Times are opaque values with arithmetic operators, built with `kw.frames(n)` or `kw.timecode(text)`.

      ## Iteration
      `track:clips()` is a live view, not a copy. Deleting or splitting inside a loop over it shifts the remaining entries, so every second clip gets skipped. Authors should call `:to_list()` first. We cannot change the default, because published scripts depend on seeing clips that they have just appended.

      ## Running
      Each run is one undo step, and an uncaught error rolls the whole thing back. An instruction hook lets Cancel interrupt endless loops. Output from `print` appears in the Script Console, along with tracebacks.

      ## Adding a binding
      Write it in `crates/kw-script/src/api/` and call the same operation the interface uses, so that locks and validation apply. Update the annotations in `sdk/lua/kw.d.lua`, from which the reference pages are generated.
    prompt: |
      A customer sent in a Lua script that loops over a track and deletes every disabled clip. When several are next to each other it only removes every second one. No error appears in the console. Is that our bug or theirs?
  - name: Adding a built-in effect
    description: Files to touch for a new video effect
    body: |
      Run `cargo xtask new-effect NAME`. It creates a module under `crates/kw-effects/src/`, a WGSL file and a reference-image test. Then:

      1. Describe the parameters, with defaults that make a visible but modest change.
      2. Register the effect in `catalog.rs` under a category.
      3. Implement `is_identity()` so that neutral settings cost nothing.
      4. Add search synonyms and a preview tile.
      5. Write its page in `manual/effects/`.

      Registration is an explicit list because the linker discarded self-registering statics from our static library.
    prompt: Create a new built-in posterize effect
  - name: Libraries are never unloaded
    body: |
      Once loaded, a plugin binary stays mapped until exit. Calling `dlclose` crashed in thread-local destructors and in timers that vendors had left running. Disabling a plugin only hides it; updating one requires a restart.
  - name: Temporal access for plugins
    description: Neighbouring frames must be declared
    body: |
      A plugin wanting earlier or later frames lists them in `frames_needed`, up to 16 each way. Fetching anything undeclared returns `KW_ERR_NOT_PREFETCHED`. We refuse to decode on demand there because it deadlocked the worker pool.
  - name: Intel-only plugins on Apple silicon
    description: No translation bridge is planned
    body: |
      An arm64 process cannot load x86_64 code. The manager reads the Mach-O header and labels such plugins Needs Update, instead of showing the loader's `incompatible architecture` text. We decided against maintaining a Rosetta helper.
  - name: Project file format
    description: Structure and migration of .kwp files
    body: |
      ## Container
      A `.kwp` file is a zip holding `project.json`, a poster image and opaque plugin blobs. We chose JSON over a database so support can inspect and repair projects with ordinary tools. Keys are sorted and collections ordered by id, so saving twice produces identical bytes.

      ## Changing the schema
      - An optional field with a serde default needs no version change.
      - Anything that renames, restructures or alters meaning increases `SCHEMA_VERSION`.
      - Add a step in `crates/kw-project/src/migrate/`, named for the version it produces.
      - Steps operate on untyped JSON values. They must not import the current model structs, which will go on changing under them.
      - Add a project saved by the previous release to `tests/projects/`.

      Released steps are never edited. Correct a faulty one by adding another after it.

      ## Compatibility
      Files from a newer schema are refused with a message naming the version required. There is no Save As Older Version. Before the first save of a migrated project we leave a copy of the original beside it, with the old version in its name.

      ## Numbers
      Ids and tick values are written as strings, because customers' JavaScript tools rounded large integers and wrote them back. Non-finite floats are rejected when saving; they would otherwise become `null` and make the file fail to load later, far from the cause.
    prompt: Split the clip's transform field into position, scale and rotation in the saved file, and keep old projects opening
  - name: Atomic saves
    description: Temporary file, flush, rename
    body: |
      Saving writes a temporary sibling, flushes it to disk and renames it over the original. The temporary file must be in the same directory, since renames across volumes are not atomic.

      On Windows, virus scanners and sync clients briefly hold the new file and the rename fails with `Access is denied. (os error 5)` or a sharing violation. `safe_replace()` retries with backoff for three seconds. If it still fails, keep the temporary file and tell the user where it is.
    prompt: |
      Several Windows users say saving fails now and then. All of them keep their projects in a synced folder, and trying again a moment later works. The log shows:

          save failed: rename promo.kwp.tmp -> promo.kwp: Access is denied. (os error 5)

      Can you make this more robust?
  - name: Autosave and recovery
    description: Snapshots never overwrite the project
    body: |
      Every two minutes, if dirty, a background thread writes a snapshot to the application data folder under `recovery/`. The newest twenty are kept. A leftover session marker triggers the restore offer at launch. Autosave never clears the modified flag.
    prompt: If the editor dies mid-session, how much work does someone lose and where do we keep the backup copies?
  - name: Relinking offline media
    description: Order in which moved files are sought
    body: |
      Each media record has a project-relative path, an absolute path and a fingerprint made from the size and the first and last megabyte. Loading tries relative first, then absolute. When the user locates one file, the same prefix substitution is tried on all the other missing ones.

      Never accept a match on name alone: cameras restart their numbering, so a shoot may contain a dozen different files called `C0001.MP4`. A fingerprint mismatch needs explicit approval and shows both durations.
    prompt: Relink picked the wrong C0001.MP4 from another card
  - name: Unicode file names across systems
    body: |
      Names coming from macOS may be decomposed while Windows and Linux usually have composed forms. Compare using `path_key()`, which normalises to NFC, but open with the original bytes. Otherwise accented or Korean names go offline after transfer.
  - name: Long Windows paths
    description: The 260-character limit
    body: |
      Deep camera card folders exceed `MAX_PATH`. Pass paths to C libraries through `to_extended_path()`, which adds the `\\?\` prefix and handles UNC shares. The manifest's `longPathAware` flag is insufficient on its own. Never display or save the prefixed form.
  - name: Project lock files
    description: Two editors on one network share
    body: |
      Opening creates a `.kwlock` file with the machine name and a heartbeat refreshed every thirty seconds. Others get read-only access. After five silent minutes it may be taken over. Operating system locks proved unreliable over SMB.
  - name: EDL export limits
    body: |
      CMX 3600 carries one video track, four audio channels, 999 events and eight-character reel names. `edl::write` shortens reels uniquely and adds the full name as a comment. Everything unrepresentable is listed in a report, never silently omitted.
    prompt: The colourist says reel names in our EDL are truncated
  - name: OpenTimelineIO round trip
    description: What survives interchange
    body: |
      OTIO export preserves cuts, dissolves, markers, nesting and constant speed. Our effects are stored under `metadata.kittiwake`, which other applications ignore and we restore on import. Metadata belonging to other applications is carried through untouched.

      The usual mistake concerns `source_range`: it includes the media's start timecode, whereas our in-points count from zero. Forgetting the offset puts every clip hours beyond its available range. Rates arrive as floats and are snapped to the nearest known rational, such as 24000/1001.
  - name: Collect and archive
    description: Copying used media to one folder
    body: |
      ## What is gathered
      Collect Project copies referenced media, LUTs and graphics into one folder and writes a new project file pointing at the copies. The open project is not modified. Fonts and plugins are listed in `collect-report.txt` but not copied, for licensing reasons. Caches are always left behind, and proxies are optional.

      ## Layout
      - Files go under `Media/`, in folders mirroring the bins.
      - Camera card structures are copied whole, since their metadata is needed.
      - Clashing names get separate subfolders; the files themselves are never renamed.
      - Every path in the new project is relative.

      ## Trim Unused
      This applies only to intra-frame formats and uncompressed sound, and keeps two-second handles. Used ranges less than ten seconds apart are merged. Long-GOP sources are copied in full, because cutting them would mean re-encoding, so an archive of mirrorless camera footage may be barely smaller than the original. The size estimate in the dialog accounts for that. Trimmed files receive an adjusted start timecode so that conforming elsewhere still works.

      ## Verification
      Each file is hashed while being read and again from the destination. The project file is written last, which means that its presence marks a complete archive. An interrupted run resumes by skipping files that already verify.

      Check free space and the destination's file system before starting. FAT32 drives cannot hold files over 4 GB, and people used to find that out an hour in.
    prompt: |
      I ran Collect Project with Trim Unused on a ten-minute film. The sources total 800 GB and the result is still 780 GB. Nearly all of it is HEVC from a mirrorless camera. Why did it save so little?
  - name: Source media is read-only
    description: Firm rule from the project lead
    body: |
      We never write to, rename or place sidecars beside a user's footage, not even to correct metadata.

      **Why:** productions verify camera originals by checksum, and one changed byte breaks their chain of custody. An early build wrote ratings into MOV headers, and a post house had to restore a whole shoot from tape.

      **How to apply:** keep ratings, comments and overrides in the project. Open sources without write access. Treat an export destination that equals any source path as an error.
    prompt: Store star ratings inside the camera files themselves so other tools can see them
  - name: Cloud placeholder files
    body: |
      Reading an online-only file forces a complete download. Check `is_dataless()` before making thumbnails or fingerprints, and show a cloud badge instead. Merely browsing a synced folder once pulled 300 GB onto somebody's laptop.
  - name: Watching for changed media
    description: Reloading graphics edited elsewhere
    body: |
      `MediaWatcher` watches parent directories, since image editors save by replacing the file. It waits until the size has been stable for a second before reloading. Network volumes are checked when the application regains focus instead.
  - name: Spanned camera clips
    description: Joining recordings split at 4 GB
    body: |
      Cameras using FAT32 cards divide long takes into several files. `card::detect` recognises the folder structure, reads the card's playlist or XML and creates one `SpannedSource` covering all the parts.

      The parts have to be joined at packet level, because a compressed audio frame may straddle the boundary. Laying them end to end as separate clips leaves a brief dropout at each join. If somebody copied only the stream files without the card metadata, we import them individually and do not guess.

  - name: Export pipeline
    description: Stages, back-pressure and finishing
    body: |
      ## Stages
      An export has four stages connected by bounded channels: decode, composite, encode and mux. Each video channel holds four frames. The slowest stage sets the pace, and memory stays flat however long the sequence is. An unbounded channel here once consumed 60 GB while waiting for a slow software encoder.

      The job works from an immutable snapshot taken when it was queued, so the user can continue editing.

      ## Interleaving
      Sound is mixed just ahead of the picture, never more than one second. If it runs free, the muxer buffers everything while waiting for matching video packets.

      ## Finishing
      - Flush the video encoder, then the audio encoder, then write the trailer.
      - Output is named `.partial` until everything has succeeded.
      - Cancellation closes the channels from the upstream end and removes the partial file.
      - A full disk may only be reported on close, so check that result too.

      ## Web-optimised MP4
      Fast start moves the index to the front by rewriting the entire file after the last frame. On a network share or slow USB drive that takes minutes, during which progress sits at 100 percent and people assume it has hung and kill it. Report this as `Phase::Finalising` with its own byte count.

      ## Diagnosing slowness
      The job log ends with the time each stage spent waiting. The one that waited least is the bottleneck.
    prompt: Big MP4 exports to the NAS sit at 100% for several minutes before they complete
  - name: kwrender exit codes
    description: Contract with render farm wrappers
    body: |
      0 is success, 2 bad arguments, 3 unreadable project, 4 missing media, 5 encoder failure, 6 graphics failure and 130 interrupted. Farm scripts retry only on 5 and 6. Add new numbers; never reuse or renumber.
    prompt: What should kwrender return when a required font is missing?
  - name: kwrender stdout is machine-readable
    body: |
      With `--progress json`, stdout carries one JSON object per line, flushed immediately, and nothing else. Human messages go to stderr. We duplicate the descriptor at start-up and redirect the original, because third-party plugins print banners.
    prompt: our wrapper script chokes parsing kwrender --progress json because of a stray line of text
  - name: Rendering without a display
    description: Running kwrender in containers
    body: |
      `kwrender` does not link Qt and needs neither X11 nor Wayland, but it does need a Vulkan driver. `No suitable adapter found` inside a container usually means the ICD file is missing. With NVIDIA's runtime, the driver capabilities must include `graphics` and `video`, not only `compute`.

      On machines without a GPU, install Mesa's lavapipe and pass `--adapter software`, expecting roughly a twentieth of the speed. We never fall back automatically here, since a farm would then run slowly without anyone noticing.
    prompt: |
      I'm trying to get our command-line renderer going in Docker on the new server. nvidia-smi works inside the container. The job quits straight away with `error: No suitable adapter found`. Do I have to set up Xvfb or something?
  - name: Even dimensions for 4:2:0
    description: Encoders reject odd sizes
    body: |
      Subsampled formats need even width and height. `ExportSettings::resolve()` rounds derived sizes down to even and rejects odd ones that were typed explicitly. Interlaced 4:2:0 needs a height divisible by four. Hardware encoders otherwise fail with an unhelpful invalid-parameter error.
    prompt: export at 1279x719 fails with invalid parameter
  - name: Export presets
    description: Built-in presets are TOML with inheritance
    body: |
      Presets live in `resources/presets/` and may `extend` one parent. They express intent, such as quality level, and never name a particular encoder. Jobs embed the resolved settings, so later changes to a preset leave queued work alone.
  - name: NVENC session limit
    description: A misleading out-of-memory error
    body: |
      Consumer cards restrict how many encodes run at once, counted across all applications. Exceeding that gives `OpenEncodeSessionEx failed: out of memory (10)`, even with plenty of video memory free. Screen recorders and game overlays often hold a session.

      `EncoderSlots` allows us two, with exports taking priority over background transcodes. On that error we wait and retry before offering software encoding. Capability probes must close their session at once; a leaked one was behind the original report.
    prompt: "Third parallel export dies with OpenEncodeSessionEx failed: out of memory (10) but the card has 10 GB free"
  - name: Smart rendering
    description: Copying untouched frames without re-encoding
    body: |
      Passthrough export copies packets when a span has no effects and its codec, profile, size, rate and colour tags all equal the output's. It is limited to ProRes and DNxHR.

      We tried long-GOP passthrough with re-encoded boundaries. The files played on desktops but froze on televisions at each splice because parameter sets changed midstream, so the work was abandoned. `--explain-passthrough` prints the reason each span was or was not copied; an unnoticed burn-in is the usual disqualifier.
  - name: Chapter markers in exports
    body: |
      Markers of kind Chapter are written to MP4 and Matroska, offset by the start of the export range. If none falls at zero we insert one, since some players ignore the entire list otherwise.
  - name: GIF export palette
    description: Two passes and centisecond delays
    body: |
      Animated GIF uses one global palette from a sampling pass, with ordered dithering so still areas do not shimmer. Delays are whole centiseconds, so carry the rounding error forward. The rate is capped at 50 fps because browsers slow anything faster.
  - name: Chunked farm rendering
    description: Splitting one job over several machines
    body: |
      `kwrender --chunk 3/12` renders one share of the picture, beginning with a closed GOP, and `kwrender join` concatenates the results without re-encoding. Sound is rendered once as a separate whole job, because compressed pieces click at their boundaries and reverb tails would be lost.

      Each chunk records the application version, project hash and encoder in a small manifest. Joining refuses mismatches. Effects with temporal state render a warm-up run before their chunk begins and throw those frames away.
  - name: Preventing sleep during export
    body: |
      Hold a `PowerAssertion` for each running job. It blocks idle system sleep and App Nap while letting the display turn off. On Windows use the power request API, since the older execution-state call is tied to its calling thread.
    prompt: People leave a long job running overnight and find the laptop dozed off halfway through
  - name: Time remaining estimate
    description: Smoothing the export ETA
    body: |
      The estimate uses a twenty-second moving average of throughput, weighted by the planned cost of the remaining frames. Show nothing for the first five seconds and round to whole minutes above two. Users disliked a number that jumped.
  - name: HDR10 delivery metadata
    description: Mastering display and light levels
    body: |
      HDR10 output needs 10-bit PQ plus mastering-display and content-light metadata in both SEI and container. Chromaticities are in units of 0.00002, ordered green, blue, red. Write zero for unmeasured MaxCLL instead of inventing a value.
  - name: HEVC tag for Apple players
    body: |
      Write HEVC into MP4 and MOV with the `hvc1` sample entry, keeping parameter sets in the header. The muxer's default of `hev1` plays in most software but will not open on Apple devices.
  - name: Output name tokens
    description: Patterns for batch file names
    body: |
      Names may include `{sequence}`, `{preset}`, `{date}` and `{frame:05}`. After expansion, `sanitize_filename` applies Windows rules on every platform, including reserved names and trailing dots. Collisions within a batch are detected before any job begins.
  - name: Playback scheduler
    description: Look-ahead, shuttle and degradation
    body: |
      ## Normal play
      `Scheduler` in `crates/kw-playback` keeps eight composited frames ready. It looks two seconds ahead for cuts and opens the incoming clip early, since starting a decoder can take 150 ms. Play begins once three frames are queued or 200 ms have passed.

      Every request carries an epoch. Seeking increases it, and workers abandon older requests at their next checkpoint.

      ## Scrubbing
      Only the newest position matters, but the request already in progress is allowed to finish. Cancelling it each time meant a fast drag displayed nothing whatsoever.

      ## Shuttle
      - J and L step through 1, 2, 4, 8 and 16 times speed.
      - From 8 upward, only keyframes are decoded and sound is muted.
      - Holding K with either key plays at one third speed.

      ## Reverse
      Long-GOP media cannot be decoded backwards. `ReverseReader` decodes a whole group forwards into a buffer, serves it from the end and meanwhile fetches the group before. The buffer is capped at 120 pictures. Recordings with longer groups have to be decoded repeatedly, so they pause rhythmically when played in reverse. Pictures are copied off hardware surfaces first, as that pool is small.

      ## Falling behind
      Late frames are dropped before compositing. If over a fifth are dropped within two seconds and quality is set to Auto, resolution falls by one step until the transport stops.
    prompt: Pressing J to play backwards stalls every few seconds on footage with very long GOPs
  - name: Proxy media
    description: Lightweight stand-ins for heavy footage
    body: |
      Proxies are ProRes Proxy at 960 pixels wide, with the same timestamps as their source and no colour transform baked in. They contain no sound; we always read that from the original. Sources with transparency get a format that keeps it.

      The switch is global and affects only the viewer. Export always uses originals and fails if they are offline, unless Allow Proxies is explicitly ticked. Externally made proxies can be attached when duration and start timecode agree.
    prompt: Make export fall back to proxies when the originals are offline
  - name: Frame cache keys
    description: Content hashes instead of invalidation
    body: |
      Cached frames are keyed by a hash of their render subgraph, so nothing is explicitly invalidated and undo regains earlier results for free. If changing a setting leaves a stale picture, that setting is missing from the node's `hash_into()`.
    prompt: Toggling the new invert checkbox doesn't update the picture on frames I've already viewed
  - name: Disk cache eviction
    body: |
      The disk cache defaults to 50 GB and also backs off when the volume has under 10 GB free. Recency is tracked in `index.sqlite`, not file access times. Only delete files listed there; users point the cache at folders containing other things.
  - name: Thumbnail requests
    body: |
      Filmstrip thumbnails are served newest request first and cancelled once scrolled out of view. Times are quantised to power-of-two intervals so zooming reuses them. They come from the nearest keyframe, except at a clip's head and tail.
  - name: Preview resolution and pixel parameters
    description: Effects must honour render_scale
    body: |
      At half or quarter preview quality, every parameter measured in pixels has to be multiplied by `ctx.render_scale`. Otherwise a blur or border looks twice as large while playing and snaps back on pause, when we redraw at full size.

      Mark such parameters `Unit::Pixels` and the framework scales them for you. Constants inside shaders need doing by hand. Procedural noise should be evaluated in full-resolution coordinates. The scale may differ between axes for anamorphic material, so it is a vector.
    prompt: The mosaic blocks are twice as big during playback as when paused
  - name: Background job priorities
    description: Analysis yields to playback
    body: |
      Submit background work to `JobQueue` as Interactive, Visible or Idle. Idle jobs pause while the transport runs. Each must check its `CancelToken` at least every 100 ms. Limit readers to two per spinning disk.
  - name: No async runtime in the core
    description: Threads and channels by decision
    body: |
      The core uses plain threads, crossbeam channels and one rayon pool. We do not depend on tokio. Nearly all our work is either computation or a blocking call into a C library, so an executor would only add wrappers and obscure the stack traces.

      Networking belongs on the Qt side, which already has an event loop and system proxy support. The few futures that wgpu returns are resolved with `pollster`. Check that a new crate does not pull a runtime in through default features.
  - name: Loop playback seam
    body: |
      Looping is scheduled on an unwrapped, ever-increasing clock and mapped into the range afterwards. That lets prefetch cross the end of the loop. Implementing it as a seek on reaching Out left a noticeable gap on every repeat.

  - name: macOS signing and notarisation
    description: Producing a DMG that Gatekeeper accepts
    body: |
      ## Order
      `packaging/macos/package.sh` does the following, and the order matters:
      1. Copies frameworks and rewrites their install names.
      2. Merges the two architectures and strips symbols.
      3. Signs from the inside out: libraries, frameworks, helper tools, then the app.
      4. Builds the disk image and signs that.
      5. Submits with `notarytool`, waits and staples the ticket.

      Any modification after step three invalidates the signature. Do not use `codesign --deep` for signing, as it gives the helpers the wrong entitlements.

      ## Entitlements
      Everything uses the hardened runtime. The editor, the scanner and the command-line renderer also need `disable-library-validation` in order to load plugins signed by other teams. Debug entitlements must be absent or the submission is rejected.

      ## Common rejections
      - `The signature does not include a secure timestamp`: the timestamp service was unreachable, so run it again.
      - `The binary is not signed with a valid Developer ID certificate`: a new helper is missing from `sign-order.txt`.
      - `unsealed contents present in the bundle root`: something was copied outside `Contents`.

      The submission result only says Invalid. Fetch the detailed log by submission id to see which file is at fault.

      ## Final check
      Download the image through a browser on a clean machine, disconnect from the network and launch it. A locally built copy lacks the quarantine attribute and proves nothing. Signing happens only in the release pipeline.
    prompt: |
      Last night's Mac packaging job failed at the notarisation step with status Invalid. The only relevant change is that we added a small helper executable, kw-thumbd, to the bundle. The detailed log says "The binary is not signed with a valid Developer ID certificate". Please get the DMG building again.
  - name: Windows installer upgrades
    description: MSI identity and version rules
    body: |
      The installer is built with WiX from `packaging/windows/Product.wxs`. The `UpgradeCode` must never change; the product code is regenerated for every build. Windows Installer compares only the first three version fields, so we fold the build number into the third. Two builds differing only in a fourth field ended up installed side by side.

      `RemoveExistingProducts` is scheduled early so that a library can be downgraded. Beta has its own upgrade code and folder, deliberately, and can coexist with stable.
    prompt: After running the new MSI there are two Kittiwake entries in Add/Remove Programs
  - name: AppImage baseline
    description: Build on the oldest supported glibc
    body: |
      Build the AppImage in the `linux-baseline` container, with glibc 2.31. Anything built on a newer host fails elsewhere with `GLIBC_2.34 not found`. Never bundle libva, libdrm or graphics drivers; they have to match the user's system.
    prompt: AppImage won't start on an older distro, says GLIBC_2.34 not found
  - name: Flatpak offline sources
    body: |
      Flatpak builds have no network. After any change to `Cargo.lock`, run `cargo xtask flatpak-sources` and commit the regenerated `cargo-sources.json`. Otherwise the nightly package fails with a missing crate while ordinary CI stays green.
  - name: Automatic updates
    description: Signed feed and staged rollout
    body: |
      The updater checks a signed manifest once a day and verifies the download before offering it. Rollout goes to 5, 25 and then 100 percent, using a random bucket stored locally. Setting the percentage to zero halts a bad release; we never downgrade automatically, because projects may already have been migrated.

      Installation happens only on quit and with consent, never during an export. Flatpak builds compile the updater out, and administrators can disable it through a machine-wide policy file.
    prompt: How do we stop a bad release from reaching more users through the updater?
  - name: Visual C++ runtime
    description: Ship the redistributable DLLs beside the app
    body: |
      We deploy the MSVC runtime app-locally, taken from the toolset that compiled the build. An older `msvcp140.dll` crashes on the first mutex lock, before any window appears. Developer machines conceal this, so check in a clean VM.
  - name: Qt platform plugin missing
    body: |
      `Could not find the Qt platform plugin` in a packaged build means `qt.conf` or the `platforms` folder was not deployed. We copy from the allowlist in `packaging/qt-plugins.txt`; image formats and TLS backends must be named there too.
  - name: Uninstall leaves user data
    description: What removal may delete
    body: |
      Uninstallers remove only files they installed. Preferences, presets, recovery snapshots and third-party plugins remain. Never delete the installation folder recursively, as one customer had chosen the root of their media drive as the destination.
  - name: Opening projects by double-click
    description: File associations and single instance
    body: |
      Windows and Linux pass the path as an argument, which a second instance forwards over `QLocalSocket` before exiting. macOS sends `QFileOpenEvent` instead, possibly before the main window exists, so `Application` queues those until start-up completes.
  - name: Release procedure
    description: Branching, tagging and backports
    body: |
      ## Cadence
      A feature release goes out every ten weeks. The branch `release/X.Y` is cut three weeks earlier, and strings freeze on the same day so that translators have time. Nothing is published on a Friday.

      ## Steps
      1. Run `cargo xtask bump X.Y.Z`. The workspace manifest is the only source of the version; CMake, the plist and the installers read it from there.
      2. Assemble the release notes and have support read them.
      3. Tag a candidate and let the pipeline build all the packages.
      4. Go through `qa/smoke.md` on real hardware for each platform.
      5. Leave the candidate with the beta group for at least four days.
      6. Promote those exact artefacts. Never rebuild for the final release.

      ## Backports
      Fixes land on main first and are then picked with `git cherry-pick -x`. Only crashes, data loss, wrong output and regressions qualify. A patch release may not change the project schema or add translatable strings, because teams mix patch versions on shared work. If the fix depends on a refactoring, write a smaller one for the branch and say so in its description.

      ## Afterwards
      - Confirm that the download page shows the new checksums.
      - Watch the crash-free session rate for two days; below 99.5 percent, tell the release owner.
      - Close the milestone and move whatever remains.

      Only the latest two feature releases receive patches.
    prompt: Get this crash fix into the 2.6 patch release as well
  - name: Changelog fragments
    description: One file per user-visible change
    body: |
      Do not edit `CHANGELOG.md` directly. Add `changes/<issue>.<added|fixed|changed>.md` containing one sentence written for video editors, with no internal names. The release script assembles them. Purely internal work takes the `no-changelog` label.
    prompt: add a changelog entry for this fix
  - name: Crash reports and symbols
    description: Turning a minidump into a stack trace
    body: |
      Crashpad writes minidumps locally and uploads them only with consent. To read one, run `cargo xtask symbolicate FILE.dmp`, which fetches symbols by build id from the release archive. Rust and C++ frames both resolve, provided the release profile keeps line tables.

      Symbols are extracted before stripping and retained for two years, or thirty days for nightlies. Rebuilding the same commit does not produce matching ids. If the top frames belong to a plugin or graphics driver, group the report by that module.
    prompt: I've got a .dmp from a customer and the stack is nothing but hex addresses
  - name: Telemetry limits
    description: What usage data may contain
    body: |
      Usage statistics are opt-in and may contain only enumerated values and bucketed numbers. No file names, paths, project titles, marker text or free-form error strings.

      **Why:** customers cut unreleased films and legal evidence, where a file name alone can breach a contract. The privacy reviewer was explicit that hashing names is not an acceptable substitute.

      **How to apply:** declare each event in `telemetry/schema.toml` along with the question it answers and an expiry release. The sender discards anything undeclared.
    prompt: Send an analytics event with the file name whenever an import fails
  - name: Third-party notices
    body: |
      `cargo xtask notices` regenerates the About box's licence list from the lockfile and `third_party/*/source.toml`. `cargo deny` permits MIT, BSD, Apache, Zlib and MPL crates. Bundled fonts and sample LUTs need entries added by hand.
  - name: First build
    description: Getting a fresh checkout running
    body: |
      Run `cargo xtask deps fetch`, then `cmake --preset dev` and `cmake --build --preset dev`. CMake drives Cargo through Corrosion. On Windows, start from the x64 Native Tools prompt. The executable lands in `build/dev/bin/`.
    prompt: just cloned the repo, how do I build and run it
  - name: Debug CRT mismatch
    description: LNK2038 on Windows
    body: |
      Rust always links the release C runtime, so a C++ build with `/MDd` fails with `LNK2038: mismatch detected for '_ITERATOR_DEBUG_LEVEL'`. Our dev preset uses `/MD` with optimisation off. Do not choose Visual Studio's stock Debug configuration.
    prompt: "error LNK2038: mismatch detected for '_ITERATOR_DEBUG_LEVEL': value '0' doesn't match value '2'"
  - name: Golden image tests
    description: Comparing rendered output with references
    body: |
      Reference pictures in `tests/golden/` are produced on the software Vulkan adapter. Comparison allows two code values per channel, and a failure writes the actual, expected and difference images to `target/golden-diff/`.

      After an intended change, run `cargo xtask golden --bless NAME` inside the Linux container and look at every result before committing. Do not bless on a real GPU, and do not widen the global tolerance for one test. Attach before and after pictures to the pull request.
    prompt: I changed the sharpen kernel on purpose and now the golden tests fail. Update the references.
  - name: Test media is generated
    description: No footage in the repository
    body: |
      ## Synthetic fixtures
      Create fixtures with `kw_testmedia::Builder`, which draws a frame-number barcode and adds a beep each second. Tests then assert on `read_barcode(frame)` instead of comparing pixels, which survives lossy compression and scaling. Generated files are cached in `target/testmedia/` under a hash of their options.

      Useful options:
      - `.rate(30000, 1001)` for fractional rates.
      - `.gop(60).b_frames(2)` for reordered pictures.
      - `.jitter(seed)` for uneven timestamps.
      - `.channels(6)`, which gives each channel its own pitch.
      - `.truncate_at(bytes)` for an unfinished recording.

      Keep them at 320 by 180 and under five seconds unless size is the thing being tested.

      ## Real samples
      Camera files belong in the external corpus, listed with checksums in `tests/corpus.toml`. Fetch it using `cargo xtask corpus sync`; it is about 14 GB. Tests that need it are skipped locally when it is absent and run nightly. Each entry records the device, what is unusual about the file and who gave permission. Never replace an entry in place, as older branches still refer to it.

      ## Customer material
      Never commit customer footage, however short, and do not add it to the corpus. Work out which property triggers the bug and teach the builder to imitate it. If that is impossible, ask the reporter to record a few seconds of a blank wall with identical settings and to agree in writing that we may keep it. Delete the original when the ticket closes.
    prompt: |
      The import bug is fixed and I want a regression test. The only file that reproduces it is a wedding clip attached to the support ticket. It's just 3 MB once cut down. Can you check it in as a fixture?
  - name: Flaky interface tests
    description: Wait for conditions, not for time
    body: |
      Qt tests run on the offscreen platform and must not call `QTest::qWait` with a guessed delay. Use `QTRY_COMPARE`, or `drainCore()` to wait until queued jobs and events have settled. Playback tests advance a `ManualClock`.

      **Why:** the maintainer traced nearly every intermittent failure last spring to sleeps that were too short on busy runners, and does not accept automatic retries as a fix.

      **How to apply:** reproduce with `ctest --repeat until-fail:100` under CPU load before claiming that a test is repaired.
    prompt: tst_trimtool fails about one run in ten on CI, maybe raise the qWait?
  - name: Property tests for edits
    body: |
      `kw-edit/tests/props.rs` applies random operation sequences and checks the timeline invariants after each. Add every new operation to the `AnyOp` strategy. Commit the seeds that appear in `proptest-regressions/`, and turn shrunk failures into named tests.
  - name: Sanitizer builds
    description: ASan across both languages
    body: |
      `cmake --preset asan` instruments C++ and Rust together on Linux, using Clang and the pinned nightly. Their LLVM major versions must match. Driver leaks are suppressed in `tools/lsan.supp`; never add our own symbols there.
  - name: Fuzzing parsers
    body: |
      Every parser of user-supplied files has a target under `fuzz/`, run nightly for twenty minutes. Minimise a crashing input before adding it to the corpus. Bound any allocation whose size comes from the file itself.
  - name: CI compiler cache
    description: Why Windows builds were slow
    body: |
      CI uses sccache for both languages. MSVC needs `/Z7`, because `/Zi` makes compilations uncacheable. Only main writes to the cache. Keep the commit hash confined to `version.cpp`; as a global define it invalidated everything.
  - name: Profiling with Tracy
    description: Measure before optimising
    body: |
      The `profile` preset enables Tracy zones in Rust, C++ and GPU passes on one shared timeline. Add zones with `zone!` or `KW_ZONE`. Captures from dev builds are misleading, since the unoptimised bridge dominates them.

      For a performance change, report the median and 99th percentile frame time before and after on one of the projects in `bench/`, stating whether caches were warm. Laptops must be on mains power. An improved average with a worse tail counts as a regression for playback.
  - name: Minimum supported systems
    description: Platform floor for this release series
    body: |
      We support Windows 10 22H2, macOS 12 and Linux with Vulkan 1.2. Guard newer Apple APIs with availability checks. The x86 baseline is SSE4.2; AVX2 code must be selected at run time, never enabled globally.

  - name: Title text rendering
    description: Shaping, fonts and rasterisation
    body: |
      ## Stack
      Titles are laid out in `crates/kw-text`, independently of Qt, so the editor and the command-line renderer produce the same pixels. The stages are bidirectional analysis, splitting into runs by script and font, shaping with HarfBuzz, line breaking and rasterisation.

      ## Fonts
      - Projects store the PostScript name along with family and weight.
      - A missing font is substituted for display and flagged, but the stored name is kept.
      - Fallback tries our bundled fonts before system ones, for consistent results between machines.
      - Variable font axes are stored as tag and value pairs.

      ## Animation
      Per-character animation works on shaped clusters, never on code points. Shape the complete line once, then reveal or move clusters. The first typewriter preset reshaped a growing substring, which made Arabic letters change form as they appeared and broke family emoji into separate people. Optional ligatures are turned off when letter spacing is not zero.

      ## Rasterisation
      Hinting and subpixel colour antialiasing are both off. Glyphs are drawn at their final transformed size with fractional positioning. Rolling credits are the exception: their speed snaps to whole pixels per frame, as fractional speeds make thin strokes shimmer.

      Outlines are drawn for the entire line before any fill, so that one letter's stroke never covers its neighbour. Editing in the viewer uses an invisible Qt text control for input methods, but its layout is never displayed.
    prompt: With the typewriter preset, Arabic letters change shape as they appear and emoji fall apart
  - name: Subtitle import encodings
    description: SRT files are often not UTF-8
    body: |
      The SRT reader checks for a byte order mark, tries strict UTF-8 and then guesses a legacy code page, showing a preview with an override. It accepts commas or full stops before milliseconds. We always write UTF-8.
    prompt: Imported .srt shows garbled characters instead of Polish accents
  - name: Broadcast closed captions
    description: CEA-608 constraints
    body: |
      CEA-608 allows 32 columns and carries only two bytes per frame, so a pop-on caption has to start loading well before it is displayed. `captions::schedule` works backwards from each cue and warns when dense dialogue leaves insufficient time.

      Characters outside the 608 repertoire are transliterated and listed in the export report. SCC sidecars always use 29.97 timecode. Control codes are doubled, as decoders expect. These restrictions apply only to tracks set to broadcast format; ordinary subtitle tracks are unconstrained.
  - name: Transcription runs locally
    description: Speech to text and word timings
    body: |
      Transcribe uses an optional on-device language pack. Words are stored in source time on the media item, so they survive recutting. Run voice activity detection first; the recogniser invents sentences when given silence or music.
    prompt: Auto captions contain made-up sentences during the instrumental parts
  - name: Stabiliser analysis
    description: Motion data is separate from smoothing
    body: |
      Stabilisation has a slow analysis pass, which stores the camera motion between consecutive source frames, and a fast solve, which smooths that path and chooses a crop. Changing Smoothness reruns only the solve. Extending the clip analyses only the newly exposed frames.

      Results are saved inside the project, not in the disposable cache, so other machines can render without reanalysing. Automatic zoom is limited to 125 percent; beyond that we reduce the correction rather than crop further.
    prompt: Changing the stabiliser's smoothness shouldn't trigger a full reanalysis
  - name: Point tracker confidence
    body: |
      The tracker uses normalised cross-correlation and stops when confidence stays below 0.6 for three frames. It refreshes its template only on strong matches, to limit drift. Manually corrected points are anchors and are never overwritten by retracking.
  - name: Scene cut detection
    description: Ignoring camera flashes
    body: |
      Detect Scenes compares colour histograms of small frames against an adaptive threshold. A candidate is discarded if the picture returns within three frames, which rejects flash photography. Dissolves are not detected. The minimum shot length is half a second.
    prompt: Scene detection chops red carpet footage into dozens of pieces whenever a flash goes off
  - name: Optical flow slow motion
    description: Interpolation quality and its fallbacks
    body: |
      Optical Flow retiming estimates motion in both directions at half resolution and warps the two neighbouring frames towards the wanted instant. Where the directions disagree, it fades to a plain blend, which looks soft but avoids the rubbery tearing around hands and railings.

      It is too slow for live playback on most machines, so the viewer shows frame blending until the span has been rendered. Exact duplicate source frames are removed first; otherwise converted footage alternates between moving and standing still.
  - name: Auto reframe
    body: |
      Converting to a vertical sequence generates editable position keyframes from saliency analysis. A dead zone of eight percent keeps the virtual camera still during small movements. With two distant faces it chooses one instead of centring on the space between.
  - name: Colour wheels
    body: |
      The primary corrector applies gain, then lift, then gamma. Pucks are luminance-neutral and oriented to match the vectorscope. Dragging is relative, with Shift for tenfold precision; a click alone must never move the puck.
  - name: Curves use monotone splines
    description: Preventing overshoot between control points
    body: |
      Tone curves use monotone cubic interpolation baked into 1024 samples, with linear extrapolation past the ends. Natural splines overshot and inverted shadows. Hue curves are periodic, so their tangents must wrap around at red.
  - name: SDI monitor output
    description: Feeding a reference display through an I/O card
    body: |
      ## Design
      External monitoring is implemented as a `VideoSink` in `io/sdi/`. The card's driver is loaded at run time, and the preference page is hidden when none is installed. The sink receives the delivery-space image with no desktop colour management, which is why colourists want it.

      ## Format
      - Pictures are packed to 10-bit `v210` by a compute shader.
      - Each group of 48 pixels takes 128 bytes, and rows are padded to whole groups. Width 1920 divides evenly but 1280 and 2048 do not, so always test one of those.
      - Code values 0 to 3 and 1020 to 1023 are reserved and must be clamped away.
      - Sequences with no matching video mode are fitted inside the nearest one.

      ## Timing
      While the card is active, sound is embedded in its signal and the card drives the transport. We schedule four frames before starting and delay the desktop viewer by the same amount. When paused, the last picture is resent continuously, since some monitors take seconds to lock again after losing signal.

      ## Sharing
      Only one application can hold the output. We release it on losing focus unless Keep Output in Background is enabled. Completion callbacks come from the driver's thread and may still arrive after stop returns, so buffers stay alive until its stopped notification.

      CI has no card. `FakeSdiDevice` covers scheduling, and anything else needs the grading room machine.
  - name: Error types in Rust
    description: thiserror in libraries, no unwrap on input
    body: |
      Library crates define error enums with `thiserror`; `anyhow` is for binaries and xtask only. Never unwrap anything derived from a file or plugin. For true invariants use `expect` with a message saying why it holds.
    prompt: Should the new kw-captions crate use anyhow or its own error enum?
  - name: Unsafe code policy
    body: |
      Only `kw-bridge`, `kw-gpu`, `kw-audio` and `kw-plugin-host` may contain `unsafe`; other crates forbid it. Each block needs a `SAFETY` comment. A manual `Send` implementation must cite the wrapped library's threading guarantee.
  - name: Logging
    description: Categories, levels and file locations
    body: |
      Rust `tracing`, Qt categories and libav messages all end up in one rotating log, reachable through Help > Show Logs. Filter using `KW_LOG=kw_render=debug,codecs=trace`. Five files of 10 MB are retained.

      Anything that can happen once per frame must be at trace level or use `warn_once!`. A damaged stream once produced the same warning 200,000 times and rotated away the useful lines. Reserve the error level for failures the user also sees. C++ code uses `qCDebug` or `KW_LOG_DEBUG`, never `std::cout`.
    prompt: Turn on verbose logs for just the codecs layer
  - name: Keep refactors out of fixes
    description: Review feedback on pull request size
    body: |
      A bug fix should contain the fix and its test, nothing more.

      **Why:** the maintainer had to untangle a three-line trim correction from 600 lines of renaming before it could be reverted, and asked me not to repeat that.

      **How to apply:** note any tidying I would like to do and offer it as a separate pull request. Put mechanical moves in their own commit. Above roughly 400 changed lines, propose a split before asking for review.
  - name: Commit message format
    body: |
      Subjects are `area: imperative summary`, under 70 characters, where the area is one of timeline, codecs, gpu, audio, ui, plugins, export or packaging. Explain the cause in the body. We rebase and do not use merge commits.
  - name: Say which platforms were tested
    description: Feedback after a Windows-only breakage
    body: |
      When reporting work, state which operating system and graphics backend it actually ran on, and which were only compiled or not tried at all.

      **Why:** I described a swapchain change as verified after running it on Linux alone. It broke resizing on Windows, and the reviewer had skipped their own check because of my wording.

      **How to apply:** finish with a short Tested and Not Tested list. For anything beneath `platform/`, add the `ci-all-platforms` label, because pull requests build only Linux by default.
  - name: Feature flags
    body: |
      Unfinished features merge behind run-time flags in `flags.toml`, enabled with `--enable-feature NAME` or on the nightly Labs page. Avoid Cargo features for this purpose. Each flag names the release by which it will be removed.
  - name: Start-up time budget
    description: Two seconds to a usable window
    body: |
      A warm launch must reach an interactive window within two seconds on the reference laptop. `--trace-startup` prints the phases. Font enumeration, sound device discovery and encoder probing all happen after the first paint, and hidden panels build their contents when first shown.

      The worst regression so far came from checking whether each recent project still existed. A disconnected network drive blocked that call for thirty seconds behind the splash screen. Never touch a user-supplied path on the main thread during launch.
    prompt: |
      A user who takes her laptop home says the splash screen hangs for half a minute there, while at the office it opens instantly. Her recent projects are all on the studio's network drive. Once the window is up, everything is normal. Can you find what blocks?
  - name: Shutdown order
    body: |
      Quit stops the transport, cancels and joins jobs, destroys plugin instances, closes decoders and releases the GPU device last. `Session::shutdown()` does this explicitly on `aboutToQuit`. Leaving it to static destructors caused crashes on exit.
  - name: Offline licence activation
    description: Grace period and expiry behaviour
    body: |
      Licences are signed files checked locally, with thirty days of grace when refresh fails. Air-gapped suites exchange request and response files. An expired licence still opens and saves projects; only export is restricted, and running jobs always finish.
  - name: Support bundle
    description: What to request from a reporter
    body: |
      Help > Create Support Bundle zips recent logs, preferences, driver details and the plugin list, with home directory names masked. The project is included only if ticked. Users see the file list first, and nothing is uploaded automatically.
  - name: Manual screenshots
    body: |
      Pictures in the user manual are generated by `cargo xtask screenshots` from scripted scenes in `manual/shots/`, using the dark theme at double scale. Do not capture them by hand. Callouts attach to widget object names.
  - name: Memory growth on macOS workers
    description: Missing autorelease pools
    body: |
      Long exports on macOS grew by about 2 MB per second although no leak checker complained. Metal and Core Video return autoreleased objects, and threads spawned from Rust have no pool that ever drains, so everything stayed alive until the thread ended.

      Wrap each iteration of a worker loop in `platform::with_autorelease_pool`, which does nothing on other systems. One pool around the whole loop does not help. To confirm, look for ever-increasing command buffer counts in the Allocations instrument.
    prompt: RAM use climbs steadily through a long export, Mac only, and the leak checker finds nothing

unrelated:
  # Coding tasks from other kinds of software
  - Implement constant folding for integer shifts in the compiler's SSA pass
  - The STM32 bootloader stops responding on I2C after a brown-out, find out why
  - Write a Snakemake rule that aligns paired-end reads and marks duplicates
  - Add BGP route reflector support to the lab topology generator
  - validation loss goes up after epoch 3, try cosine decay with weight averaging
  - Write a Terraform module for a Postgres read replica in a second region
  - Our Raft followers keep starting elections while the leader is healthy. Add pre-vote.
  - Port the Fortran ocean model's tridiagonal solver to Julia
  - Compute overtime for split shifts in the payroll service
  - Add Hindley-Milner inference for let bindings to the toy interpreter
  - Tune the quadcopter's yaw PID so it stops oscillating in wind
  - Convert these parcel boundaries from shapefile to PostGIS and repair self-intersections
  - Map HL7 admission messages onto FHIR Encounter resources
  - chess engine misses en passant in perft depth 5
  - Write a Verilog testbench for the SPI master
  - The Airflow backfill inserts duplicate rows into the claims table
  - Add SAML single sign-on to the school attendance portal
  - Price a Bermudan swaption with least-squares Monte Carlo
  - Set up DKIM and DMARC for our Postfix relay
  - Implement leaf splitting for the B+ tree in my key-value store
  - Generate Sudoku puzzles that have exactly one solution
  - Write a Kubernetes operator that rotates database users every month
  - Model the bus timetable as a mixed-integer program with driver rest constraints
  - |
    Our soil sensors should last two years on a battery but die after five months. The board draws 400 microamps between LoRa transmissions. I suspect a floating GPIO or the ADC reference. Can you go through the firmware's pin configuration?
  - |
    The variant caller reports far too many indels in homopolymer regions. It began when the lab moved to nanopore reads. I have a truth set for chromosome 20. Please compute precision and recall by homopolymer length.
  - |
    We are moving the library catalogue from MARC records to a relational schema. Authors appear under several spellings and many older books have no ISBN. Propose a way to merge duplicates. The librarians need to approve the doubtful ones.
  - |
    My recommender scores well offline but does badly in the A/B test. The training split is random rather than chronological. Could that be leaking future interactions? Rewrite the evaluation if so.
  - Drop Ethernet frames with an unknown VLAN tag in the switch's ingress path
  - Clip gradients to a norm of 1.0 in the transformer training loop
  - Track vaccine shipments between warehouses and flag cold-chain breaches
  - Render the Helm chart with the staging values and check the ingress hosts
  - Size a Bloom filter for 50 million crawled URLs at one percent false positives
  - Pivot this pandas data frame so each weather station is a column
  - Trim adapter sequences from the FASTQ reads before assembly
  - Add a state transition for refused prescriptions to the pharmacy workflow
  # Generic requests
  - rename this variable to something clearer
  - Explain what this function does
  - Add a doc comment to the method I have selected
  - Turn this if/else chain into a match
  - sort these lines alphabetically
  - What does this regular expression match?
  - Remove the unused imports here
  - Pull these five lines out into a helper
  - Show me the diff so far
  - continue
  - Which branch am I on?
  - Rewrite this loop with iterators
  - Make that answer shorter
  - What is the time complexity of this?
  - List the TODO comments in this file
  - Invert the condition and return early
  - Format this as a markdown table
  - thanks, that looks good
  - Where is this symbol defined?
  - Fix the indentation in the block above
  - Summarise what we have done in this conversation
  - Swap the order of these two arguments
  - Give me another way to write the same thing
  - Delete the commented-out code
  - I don't follow, can you walk me through it with an example?
  # Not about code
  - What can I cook tonight with lentils, spinach and a lemon?
  - Plan a three-day walking trip in the Pyrenees
  - Write a birthday message for my aunt, who is turning seventy
  - Why are the leaves on my tomato plants going yellow?
  - Explain how a fixed-rate mortgage differs from a variable one
  - What caused the Bronze Age collapse?
  - Suggest some stretches for a stiff lower back
  - how do i get candle wax out of a wool jumper
  - Draft a polite letter asking my landlord to repair the boiler
  - Recommend a board game for five adults and a ten-year-old
