# Notes of an invented web shop, with prompts. Written and labelled by a language model.
notes:
  - name: Money is integer minor units
    description: Amounts are ints plus a currency code, never floats
    body: |
      Use `Money(amount_minor, currency)` from `libs/shopcore/money.py`. Columns are `bigint` and end in `_minor`. Don't assume two decimals: JPY has none, so call `currency.exponent` instead of dividing by 100.
  - name: Guest cart merge on login
    description: Quantities take the maximum, not the sum, when two carts meet
    body: |
      `merge_carts()` in `services/cart/merge.py` runs when a guest signs in. If both carts hold the same variant we keep the larger quantity. We used to add them, and people who had picked the same lamp on their phone and laptop ended up buying two.

      The guest cart is marked `merged_into`, not deleted, because an open tab may still post to its id. Those requests get a 409 carrying the surviving cart id and the client retries once.
    prompt: When a guest logs in and the same item is in both carts, shouldn't we add the quantities together?
  - name: Cart expiry
    body: |
      Anonymous carts live 30 days after the last write, signed-in carts 180. `purge_stale_carts` runs at 03:10 UTC. Reading a cart doesn't touch `updated_at`, deliberately: the header badge would otherwise keep every cart alive forever.

      The job deletes 5,000 carts per transaction and skips any with a checkout session attached. If a cookie points at a purged cart, `get_or_create_cart()` quietly starts another; it used to return 404, which left the drawer spinning.
  - name: Checkout state machine
    description: States, allowed transitions and the recovery sweeper for checkout sessions
    body: |
      ## States
      A checkout session moves through `open`, `addressed`, `priced`, `paying` and then `completed` or `failed`. The transition table is in `services/checkout/fsm.py`. Never assign `session.state` directly; `advance()` takes the row lock and writes the history entry.

      ## Going backwards
      - Editing the address drops the session to `addressed` and throws away the shipping quote.
      - Editing the basket drops it to `open`.
      - Nothing may be edited in `paying`. The API answers 423 and the storefront shows a waiting panel.
      - `failed` is terminal. A retry creates a fresh session with `parent_id` set, so funnel reports can join the two.

      ## Recovery
      Shoppers close the tab in the middle of paying all the time. `sweep_checkouts` runs every five minutes and picks up sessions that have been in `paying` for more than 20 minutes. It asks the provider for the real outcome before doing anything, since about one in forty of those did pay. If the provider is unreachable the session is left alone for the next pass.

      To release one by hand, run `shopctl checkout reconcile <session_id>`. Do not update the row in SQL: that skips the release of the stock hold and the voucher.

      ## Adding a state
      Update the table, the Postgres check constraint and `CheckoutStep` in the storefront together. Old browser bundles treat unknown states as `open`, which restarts the form, so ship the front end a day earlier.
    prompt: Support has a customer whose checkout has been stuck in paying for an hour and returns 423. Can I just update the row?
  - name: Double orders from the Place order button
    description: The idempotency key was regenerated on every render
    body: |
      Duplicate orders in March came from `ReviewStep.tsx` calling `crypto.randomUUID()` in the render body, so a second click sent a new `Idempotency-Key`. The key now derives from the checkout session id. Disabling the button alone didn't fix it.
    prompt: some people get two orders when they double click place order
  - name: Order numbers versus order ids
    description: Customers see the short number, APIs use the UUID
    body: |
      `orders.number` looks like `MK-7Q4T-92HD` and omits I, L, O and U so it survives a phone call. It is random so competitors can't estimate volume. Foreign keys and URLs use `orders.id`.
  - name: Order lines are snapshots
    description: Never join to the live catalogue to render a past purchase
    body: |
      At purchase we copy title, variant label, unit price, tax rate and thumbnail key into `order_lines`. Order history, receipts and dispute evidence must read those columns. Sellers reuse listings for entirely different goods, and a join to `products` once showed a buyer a dog bed where they had bought a scarf.

      `order_lines.product_id` is nullable and exists only for the "Buy again" link. If a page needs another attribute, add it to `snapshot_line()` and accept that older rows lack it.
    prompt: Show the product's material and colour on each line of the order history page
  - name: Postcodes are optional in some countries
    body: |
      Address rules come from `packages/address/rules.json`, shared by browser and backend. Ireland and Hong Kong don't require a postcode. Keep postcodes as strings; an integer cast once removed the leading zero from every Dresden address.
  - name: One basket becomes several seller orders
    description: Parent order holds the payment, children hold fulfilment
    body: |
      Checkout creates one `orders` row and one `seller_orders` row per seller. Payment belongs to the parent; shipping, cancellation and returns belong to the children. The parent's status is computed by `rollup_status()` and is never stored.
  - name: Price changed while in the basket
    description: Increases need acknowledgement, decreases apply silently
    body: |
      The cart stores `seen_price_minor` only for comparison. Checkout always reprices. If the total went up, `POST /checkout/confirm` fails with `price_changed` and the shopper has to accept a banner listing the affected lines. If it went down we charge the lower amount without interrupting.

      Product rejected a 15-minute price lock because sellers correcting a typo would have been forced to honour it. The acknowledgement carries a hash of the quote, so a second increase prompts again.
    prompt: What happens if a seller makes something more expensive while a buyer is halfway through paying for it?
  - name: Basket size limits
    body: |
      Limits are in `services/cart/limits.py`. The line cap comes from the tax provider's maximum request size, so raising it means batching that call. Sellers can set a lower `max_per_order` on individual listings.
  - name: Keep guest checkout first
    description: Feedback against adding account walls to the purchase flow
    body: |
      Don't add sign-up prompts, modals or password fields before payment.

      **Why:** the owner ran that experiment in spring and completion on mobile fell by nine percent. They were blunt about not wanting it proposed again as a side effect of some other feature.

      **How to apply:** when a feature needs an account, offer it on the confirmation page with the address already filled in, and attach the guest purchase after the email is verified.
  - name: Save for later is not the wishlist
    body: |
      Saved items are `cart_lines` with `parked = true`; they expire with the cart and are excluded from totals. Wishlists have their own table, need an account and can be shared. Moving between them is a copy.
  - name: Buyer cancellation window
    description: Self-service cancellation lasts 30 minutes
    body: |
      Buyers can cancel without approval for 30 minutes, unless a label has already been bought. After that the button files a `cancellation_request` for the seller. Personalised goods follow the same timer; sellers are told to wait before starting.
  - name: Gift messages
    body: |
      `gift_message` is capped at 240 graphemes, counted with `Intl.Segmenter`. The slip printer font has no emoji, so the form warns about them. Setting `is_gift` also hides prices on the packing slip.
  - name: Payment webhook handling
    description: Verification, deduplication and ordering of events from Tillgate
    body: |
      ## Intake
      Tillgate posts to `/hooks/tillgate`, handled in `services/payments/webhooks.py`. The handler does three things only: verifies the signature, inserts into `psp_events`, and returns 200. Everything else happens in a worker, because the provider gives up after five seconds and sends the event again.

      ## Signatures
      - The HMAC covers the raw bytes. Read `await request.body()` before anything parses it.
      - A logging middleware that re-serialised JSON once caused `SignatureMismatch: digest does not match payload`, but only for names with accents.
      - Timestamps more than five minutes old are rejected.
      - Two signing secrets are accepted during a rotation.

      ## Duplicates and ordering
      `psp_events.provider_event_id` is unique and the insert uses `ON CONFLICT DO NOTHING`. Events arrive in any order; `charge.captured` regularly beats `charge.authorised`. The worker therefore treats an event as a hint, fetches the current charge from the API and moves our record forward to match. It never moves a record backwards.

      An event can also arrive before our own transaction has committed the payment row. That raises `UnknownCharge`, which is retried for ten minutes before anyone is alerted.

      ## Replaying
      `shopctl psp replay --since 2h` processes stored events again and is safe to repeat. Unknown event types are stored and marked `ignored`. Returning an error for them makes the provider disable the whole endpoint after three days.
    prompt: |
      Since yesterday's middleware change a small share of Tillgate callbacks fail. The log says `SignatureMismatch: digest does not match payload`. Most go through fine, and nobody has rotated the secret. The failing ones I looked at all had French or Polish customer names. Can you find out what's wrong?
  - name: Capture on dispatch
    description: Cards are authorised at checkout and captured when goods ship
    body: |
      We authorise the whole basket and capture per seller order when it is dispatched. Authorisations lapse after seven days, so `capture_expiring_auths` captures whatever is left on day six, shipped or not. Made-to-order listings with a longer lead time are captured immediately.

      Pass `final=False` on every partial capture except the last. The provider's default is `True`, which releases the remainder and makes the next seller's capture fail with `authorization_closed`.
    prompt: Second capture on a two-seller order fails with authorization_closed
  - name: 3-D Secure return loses the session
    description: SameSite cookies are not sent on the bank's POST back
    body: |
      Banks return from the challenge with a cross-site POST, which omits our `SameSite=Lax` cookie. `/pay/return` therefore needs no session and just answers 303 to a GET. Don't loosen the cookie to `None`.
    prompt: Buyers appear signed out after coming back from their bank's verification page
  - name: Splitting a discount across partial refunds
    description: Largest remainder allocation, fixed at purchase time
    body: |
      Basket-level discounts are spread over lines when the order is placed, using `allocate()` with the largest remainder method, and saved in `order_lines.discount_minor`. A partial refund gives back the line price minus that saved share.

      Don't recompute the percentage at refund time. Three refunds each rounded up came to one cent more than the charge, and the provider rejected the last with `amount_exceeds_captured`. Within a line of several units, the final unit refunded absorbs the remainder.
    prompt: The last partial refund on a discounted order is one cent too high and gets rejected
  - name: Card data never reaches our servers
    body: |
      Card fields are provider-hosted iframes. We store the vault reference, brand, last four digits and expiry. No analytics or chat scripts may load on `/checkout/pay`; adding one changes the scope of our PCI assessment.
  - name: Decline messages
    description: Provider decline codes map to four safe messages
    body: |
      `services/payments/declines.py` maps raw codes to try again, check details, use another card or contact your bank. Never reveal `stolen_card` or `suspected_fraud` to the shopper. Unmapped codes fall back to use another card.
    prompt: Show the exact reason when a card is declined instead of the vague message
  - name: Chargeback evidence deadline
    description: Disputes are answered automatically two days before they are due
    body: |
      A `dispute.opened` event freezes the matching seller funds and opens a support case. `submit_evidence` sends tracking, messages and the listing snapshot 48 hours before `respond_by`. Only one submission is allowed, and attachments must total under 4 MB.

      Sellers can upload their own material until then. We don't contest amounts under 15 EUR, where the fee exceeds what we could recover. Never refund a charge that is already disputed, because the bank takes the money as well and the buyer is repaid twice.
  - name: Fake payment provider
    body: |
      Locally, `PSP_BACKEND=fake` picks the outcome from the total's last two digits: 01 declines, 02 asks for a challenge, 03 times out, anything else succeeds. See `services/payments/fake.py`. Its callbacks arrive after one second.
    prompt: how do i simulate a failed payment on my laptop
  - name: Gift card balances
    description: Stored value is a tender, not a discount
    body: |
      Gift cards pay for an order; they don't reduce its taxable amount. They are applied after promotions and tax, and the bank card covers what remains. The balance is the sum of `gift_card_movements`, read under a lock on the card row.

      On refund, money returns to the gift card first and then to the bank card. A gift card cannot buy another gift card and only works in the currency it was issued in. We store a hash of the code, so support can reissue but never look one up.
  - name: Wallet button needs a synchronous click
    description: Safari refuses to open the payment sheet after an await
    body: |
      `WalletButton.tsx` must call `paymentRequest.show()` directly in the click handler. Awaiting the quote first loses the user activation and Safari throws `SecurityError`. Prefetch the total on mount and correct it in the sheet's update callback.
  - name: Settlement reconciliation
    description: Daily comparison of the provider's report against our records
    body: |
      `reconcile_settlements` downloads the previous day's CSV at 06:00 UTC and matches on charge reference. Differences land in `recon_breaks` and finance reviews them in the back office.

      The provider's day ends at midnight Amsterdam time, not UTC, so late-evening charges appear in the following file. A break is only real once it has survived two runs. Fees come as separate negative rows, and the file starts with a byte order mark, so open it as `utf-8-sig`.
    prompt: Finance says charges made late in the evening are missing from that day's settlement report
  - name: Exchange rates are pinned per order
    description: Refunds reuse the purchase rate
    body: |
      Rates are loaded daily into `fx_rates`, and each order records its `fx_rate_id`. Refunds and seller earnings use that same row. If the newest rate is over 72 hours old, foreign-currency checkout is switched off.
  - name: Card testing attack in June
    body: |
      Bots checked stolen cards by buying one cheap sticker repeatedly. We now allow five failed attempts per device per hour, then require a challenge. Rules are in `services/risk/velocity.py`. IP limits alone achieved nothing.
  - name: Bank transfer orders
    body: |
      Transfer orders sit in `awaiting_funds` and are hidden from sellers. Incoming money is matched by reference, ignoring spaces and case. Underpayments go to manual review; overpayments complete the order and the excess is returned.
  - name: A charge timeout is not a failure
    description: Look up the outcome before trying again
    body: |
      On `ReadTimeout` from `create_charge`, set the attempt to `unknown` and poll by our merchant reference. Never fail over to another method while an attempt is unknown; eleven customers paid twice that way.
  - name: Seller ledger design
    description: Double-entry, append-only accounting behind every seller balance
    body: |
      ## Model
      Every movement of money is a `journal` row with two or more `postings` that sum to zero per currency. A deferred constraint trigger checks this at commit. Only `services/ledger/post.py` writes to these tables, and the application role has no UPDATE or DELETE grant on them.

      ## Accounts
      - `seller:pending` holds earnings that aren't yet payable.
      - `seller:available` is what the payout run reads.
      - `platform:commission` is our revenue.
      - `platform:goodwill` funds gestures made by support.
      - `psp:clearing` should match the provider's balance.

      ## Corrections
      A wrong entry is never edited. Post a reversal with `reverses_journal_id`, then post the right one. Both show on the seller's statement, which is what the auditors asked for. If the month is closed, date both in the current period and mention the original date in the memo.

      ## Balances
      Summing all postings got slow for the largest shops, so `balance_checkpoints` stores a total per account each night and reads add whatever came later. Checkpoints are disposable and `shopctl ledger rebuild-checkpoints` recreates them in about ten minutes.

      ## Repeat safety
      Each journal has a unique `(source_type, source_id, purpose)`. Posting the same business event twice returns the first journal instead of raising. When adding a new kind of movement, choose a new `purpose`; reusing `sale` for shipping adjustments made them silently disappear for a week.
    prompt: We credited the wrong amount to a seller last month. Write a script to fix the ledger postings.
  - name: Payout schedule
    description: Tuesdays, for funds delivered at least a week earlier
    body: |
      Payouts run Tuesday 05:00 UTC. Earnings become available seven days after delivery, or 21 days after dispatch when untracked. Balances below 10 EUR roll over. Bank holidays delay arrival but don't move the run.
    prompt: how long until merchants actually get their money
  - name: Commission rules
    description: Most specific rate wins, and rates are dated
    body: |
      `resolve_commission()` checks a negotiated seller rate, then the category rate, then the default of 8.5%. Rates are stored in basis points in `commission_rules` with a `valid_during` range and an exclusion constraint against overlaps.

      To change one, close the current range and insert a new row. Editing in place would alter regenerated statements. The base includes shipping but excludes tax; before that, some sellers listed items at one euro with forty euros of postage.
    prompt: Lower the commission for the furniture category to 6% from the first of next month
  - name: Seller identity checks
    body: |
      Sellers may list before verification but cannot be paid. `kyc_status` can go from `verified` back to `needs_info` when a document expires, so check it at payout time. Documents go straight to the vendor; we keep none.

      ## Statuses
      - `unstarted`: the shop exists but no form has been sent.
      - `pending`: the vendor is checking, usually for minutes and occasionally for three days.
      - `needs_info`: `kyc_requirements` lists what is missing.
      - `verified`: money can be released.
      - `rejected`: final, and only compliance can reopen it.

      ## Companies
      A business must name everyone who owns a quarter or more, and each of them is checked separately. The shop is verified only when all of them are. Changing from sole trader to company creates a new legal entity and starts again; don't edit the existing one, because earlier earnings belong to the individual.

      ## Thresholds
      An unverified shop can take 1,000 EUR in sales before new purchases are blocked. Reminders go out at half and at four fifths of that. Separately, shops that pass the annual reporting threshold must supply a tax number, and `build_platform_report` files those in January.

      ## Common tickets
      Most failures are a name that differs from the bank account's, typically a trading name or a missing middle name. The next commonest is a cropped photo of the document. Show the text from `kyc/messages.py`, never the vendor's raw reason, which can mention watchlist matches that we aren't allowed to disclose.
  - name: Negative seller balances
    description: Refunds after payout are recovered from later sales
    body: |
      A balance may go below zero. We offset it against future earnings and never debit the seller's bank. After 60 days negative, `flag_debtors` opens a finance case. The dashboard labels it "Amount owed".
  - name: Changing bank details pauses payouts
    description: A 72-hour hold protects against account takeover
    body: |
      Editing the IBAN sets `payout_hold_until` 72 hours ahead and notifies the owner's previous contact address. Support cannot lift the hold. This was added after a phished shop lost a week of earnings.
    prompt: Seller updated their IBAN on Monday and was skipped in the payout run, is that a bug?
  - name: Holiday mode
    description: Listings stay reachable but cannot be bought
    body: |
      `sellers.away_until` removes a shop's listings from search and disables buying, while product pages still return 200 to keep their ranking. Existing orders must still ship. Don't implement it by changing each listing's status.

      That was the first design, and coming back republished drafts and items that moderators had hidden. The date is interpreted in the shop's time zone, and `end_holidays` checks hourly. Baskets keep the lines but show them as unavailable.
  - name: Bulk listing CSV import
    description: Spreadsheet quirks the seller importer has to survive
    body: |
      Code is in `services/sellers/importer/`. Files come from every spreadsheet program imaginable: sniff the delimiter (German exports use semicolons), try UTF-8 then cp1252, and accept decimal commas.

      Barcodes that arrive like `4.00638E+12` have already lost digits. Reject the row and explain how to format the column as text; don't expand the number. An empty cell means leave unchanged, and `-` means clear. Rows commit in batches of 200 and failures go into a downloadable report with their original line numbers.
    prompt: EANs in uploaded seller spreadsheets come through in scientific notation, can we convert them back?
  - name: Seller queries must be scoped
    description: Use the scoped repository so shops cannot read each other's data
    body: |
      Every handler under `/seller/` gets its data through `SellerScope(session, seller_id)`, with the id taken from the authenticated membership and never from the request. A bare `session.get(SellerOrder, id)` in the packing slip route once let any shop read another shop's buyer addresses.

      Return 404 for somebody else's object, not 403. New routes must be added to `tests/seller/test_isolation.py`, which calls each one as the wrong tenant and fails if a route is missing from its list.
    prompt: Add a seller endpoint that returns one of their orders by id
  - name: Shop staff roles
    body: |
      A shop has one `owner` and any number of `manager` and `packer` members. Packers see addresses but no revenue. Check capabilities such as `can("listings.edit")` instead of comparing role names; the mapping is in `sellers/roles.py`.
  - name: Buyer and seller messaging filter
    description: Contact details are masked until there is an order
    body: |
      `mask_contacts()` hides phone numbers and addresses in conversations with no purchase, to discourage off-platform deals. Dimensions like `120 60 75` used to trigger it, so a phone match now needs nine digits. Moderators see the original.
  - name: Late dispatch rate
    description: How the seller performance score is computed
    body: |
      Late means the first carrier scan came after `ship_by`, measured in the seller's working days. The window is 90 days and needs at least 20 orders. Printing a label does not count as dispatch.
  - name: Suspending a shop
    body: |
      Use `shopctl seller suspend <id> --reason <code>`. It hides listings, holds funds and sends the legally required statement of reasons. The seller keeps read access and can still answer buyers. Open orders aren't cancelled automatically.
  - name: Outbound webhooks for seller integrations
    description: Delivery rules for events we send to shops' own systems
    body: |
      Sellers register HTTPS endpoints for `order.created` and `return.requested`. Deliveries go through the egress proxy, which refuses private address ranges, and redirects are not followed. The payload holds ids only, so the receiver fetches details with its own credentials.

      We try eight times across 24 hours, then disable the endpoint and email the owner. Each shop gets at most four deliveries in flight, since one slow warehouse system used to occupy the entire pool.
  - name: Monthly seller statements
    description: PDFs are generated once and then frozen
    body: |
      `build_statements` runs on the second of each month and stores PDFs under `statements/<seller>/<yyyy-mm>.pdf`. Template changes affect future months only. Downloads serve the stored file, since sellers have already handed those to their accountants.
  - name: Products, variants and offers
    description: Which catalogue table owns what
    body: |
      A `product` owns title, description and photos. A `variant` is one combination of options such as size and colour. An `offer` is one seller's price and condition for a variant. Carts reference offers. SKUs are unique per seller only.
  - name: Product image pipeline
    description: Upload, processing and delivery of listing photos
    body: |
      ## Upload
      The browser asks for a presigned URL and sends the file straight to the `incoming` bucket. The limit is 20 MB and 50 megapixels. We detect the type from the bytes, since plenty of files named `.jpg` are really HEIC. SVG is refused.

      ## Processing
      `services/media/process.py` uses pyvips, and the order of steps matters:

      - Apply the EXIF orientation with `autorot()` first. Stripping metadata before this left portrait phone shots lying on their side.
      - Convert to sRGB using the embedded profile. CMYK files from print studios otherwise come out neon.
      - Remove all metadata, because home sellers' pictures contain GPS coordinates.
      - Flatten transparency onto white.
      - Write widths 160, 480, 960 and 1600 in WebP and JPEG, never enlarging.

      We also compute a dominant colour, which the storefront paints while the picture loads.

      ## Delivery
      Keys contain a hash of the content and the pipeline version, and are served as immutable for a year. Replacing a photo creates a new key, so there is nothing to purge.

      ## Reprocessing
      Originals are kept in a private bucket. After changing a step, raise `PIPELINE_VERSION` and run `shopctl media reprocess --seller <id>` on one shop before doing the rest. The full catalogue takes roughly two days. Old renditions must stay, because past orders and sent emails still point at them.
    prompt: Pictures taken on a phone show up rotated 90 degrees on the listing
  - name: Slugs and redirects
    description: The id resolves the product page, the slug is decoration
    body: |
      URLs are `/p/<slug>-<short_id>`. Lookup uses only the id and a stale slug gets a 301 to the current one, so renames need no redirect table. Category URLs have no id and do need rows in `url_redirects`.
  - name: Category tree uses ltree
    body: |
      `categories.path` is an `ltree` of ids; fetch descendants with `path <@ :parent`. Move branches only through `move_category()`, which rewrites child paths in one transaction. Products attach to leaves, and depth is limited to five.
  - name: Listing descriptions are sanitised on write
    description: A small HTML allowlist, enforced on the server
    body: |
      `clean_description()` permits paragraphs, lists, bold and italics. Links, images and inline styles are dropped. We keep the seller's input in `description_raw` so the rules can be rerun, but that column must never be returned by a public endpoint.

      On the storefront only `<SellerHtml>` may use `dangerouslySetInnerHTML`, and a lint rule enforces it. Tables were requested for size charts and refused because they overflow on phones; the structured size guide covers that need.
  - name: Category attributes in JSONB
    description: Validated against a per-category schema
    body: |
      `products.attrs` is checked against `catalog/schemas/<category>.json`. Store lengths in millimetres and weights in grams, converting only for display. A newly required attribute applies on the next edit; existing listings aren't taken down.
  - name: Archive products instead of deleting
    body: |
      Deleting a listing sets `archived_at`. The ORM hides those rows by default; pass `include_archived=True` for back-office views. Raw SQL has no such filter. Archived pages answer 410 and suggest similar items.
  - name: Review eligibility and rating average
    description: Verified buyers only, with a Bayesian score for sorting
    body: |
      A review needs a delivered order line and can be left for 100 days. Refunded buyers may still review, otherwise sellers could buy silence. The page shows the plain mean to one decimal place.

      Sorting by rating uses `rating_score` instead, a Bayesian average with ten imaginary votes at the category mean. That is why an item with a single five-star review ranks below one with 4.8 from two hundred. Both values are refreshed by `recompute_ratings` after moderation.
    prompt: Sort by rating puts a 4.8 product above a 5.0 one, please look into it
  - name: Prohibited item screening
    description: New listings pass keyword and photo checks
    body: |
      Rules in `moderation/rules.yml` either block a listing or hold it for a person. Editing the title or photos triggers screening again. Use phrase exceptions for innocent matches; "ivory" as a colour once held 900 wedding dresses.

      Before adding a rule, run `shopctl moderation try <rule>` to see what it would catch among live listings. The review team clears about 400 a day, so anything broader needs warning. Don't tell sellers which word matched, only which policy applies.
  - name: Which offer wins the buy box
    description: Landed price first, then delivery speed
    body: |
      `pick_offer()` ranks new, in-stock offers by price plus shipping to the visitor's country. Offers within 2% are separated by delivery estimate. Our own retail stock gets no preference; that is promised in the seller terms.
    prompt: Several merchants sell the same kettle. How do we choose whose is shown by default?
  - name: Listing translations
    body: |
      Machine translations live in `product_translations` with a hash of the source text. They regenerate when the source changes, unless `edited_by_seller` is set. Brand names are wrapped in no-translate markers. Missing languages fall back to the original.

      ## When it runs
      Translating everything up front cost more than hosting did, so a listing is translated into a language only once it ships to a country that uses it. Edits are collected for fifteen minutes first, since sellers tend to save many times in a row. Drafts are never sent.

      ## Source language
      Don't trust the shop's setting. Many Dutch sellers write in English, and translating English as though it were Dutch produced nonsense. `detect_language()` looks at the description, and we use the shop's setting only below 40 characters.

      ## Glossary
      `catalog/i18n/glossary.csv` pins terms that the engine gets wrong without context:

      - "Mint" as a condition is not a herb.
      - "Runner" in home textiles is not an athlete.
      - Size labels such as S, M and L stay as they are.

      A glossary change doesn't alter the source hash. Run `shopctl catalog retranslate --term <word>` to refresh the affected rows, after checking the character estimate it prints.

      ## Display
      Translated text carries a notice and a link to the original, with the right `lang` attribute on each. Safety warnings and ingredient lists are never machine translated; the seller has to supply those for every market, or the listing is hidden there.
  - name: Sitemap generation
    description: Nightly static files, sharded by id
    body: |
      `build_sitemaps` writes gzipped shards of 40,000 URLs plus an index file to object storage. `lastmod` uses `content_changed_at`, because `updated_at` changes with every stock movement and crawlers had started ignoring it.
  - name: Shopping ads product feed
    description: Feed prices must agree with the landing page
    body: |
      `services/feeds/shopping.py` exports one XML file per country every four hours. The ad network crawls our pages and disapproves items whose price differs, so each link carries `?offer=` and `?country=` to pin what the crawler sees, wherever it connects from.

      Prices include VAT and exclude voucher codes. Handmade goods with no barcode need `identifier_exists=no`. The job refuses to publish a file more than 20% smaller than the last, after a truncated upload paused all campaigns for a weekend.
    prompt: Shopping ads are being disapproved for a price mismatch between feed and landing page
  - name: Digital downloads
    body: |
      Patterns and printables are served through `/downloads/<line_id>`, which checks ownership and redirects to a URL valid for five minutes. Buyers get 20 downloads. Files are virus-scanned on upload, and digital lines skip shipping entirely.
  - name: Merging duplicate products
    description: Same barcode is a hint, not proof
    body: |
      `shopctl catalog merge <loser> <winner>` moves offers and reviews, then leaves a pointer in `merged_into_id`. There is no undo, so run it with `--preview` first and have somebody from the catalogue team read the output.

      We tried merging automatically on GTIN and stopped after two days. Multipacks often carry the barcode of the single item, and some sellers paste one valid code onto everything they list just to get past the form.
  - name: Rebuilding the search index
    description: Zero-downtime reindex through an alias swap
    body: |
      ## When
      Any change to an analyser or to the type of an existing field in `services/search/mappings/products.json` needs a full rebuild. Adding a new field doesn't, although old documents will lack it until touched.

      ## Steps
      - `shopctl search create` makes `products_<timestamp>` with no replicas and refresh disabled.
      - `shopctl search dual-write on` sends live changes to both indices.
      - `shopctl search backfill` streams from the Postgres replica and takes about 50 minutes.
      - `shopctl search finalize` restores replicas and waits for green.
      - `shopctl search swap` moves the `products` alias atomically. It refuses if document counts differ by more than half a percent.

      Documents use external versioning from `products.revision`, so version conflicts during the backfill are expected. They mean a live write got there first.

      ## Disk
      The cluster briefly holds two full copies. Check that usage is under 45% before starting. In August we crossed the flood-stage watermark and every write failed with `cluster_block_exception`, including those to the live index. Deleting the abandoned copy from an earlier attempt cleared it.

      ## Going back
      Leave dual writes on and keep the previous index for a day. Running `swap --to <name>` is then instant and loses nothing. Expect slower queries for a few minutes after either swap while caches fill, so avoid the evening peak. Application code must only ever use the alias.
    prompt: I need to change the type of a field in the product search mapping without downtime
  - name: Search synonyms
    description: Applied at query time, editable without a rebuild
    body: |
      Edit `search/synonyms/<lang>.txt` and run `shopctl search reload-synonyms`. Prefer one-way rules (`settee => settee, sofa`). Two-way rules on broad words wreck results: equating "throw" and "blanket" filled the page with throw pillows.
    prompt: Typing "trainers" should also bring up sneakers
  - name: Facet counts use post_filter
    body: |
      Selected facets go in `post_filter`, and each aggregation applies every filter except its own. Putting them in the main query makes all other brands vanish once one brand is ticked. See `build_facets()` in `search/query.py`.
    prompt: after ticking one brand in the sidebar the other brand options disappear
  - name: German compound words
    description: Dictionary decompounder on the German title field
    body: |
      "Tisch" didn't match "Couchtisch" until we added a decompounder to `title.de`. The word list is `search/dict/de.txt`, minimum subword length four. It runs at index time only; decomposing queries returned far too much.
  - name: Ranking signals
    description: Text relevance multiplied by capped business boosts
    body: |
      The score is BM25 over title (weight 4), brand (3), tags (2) and description (1), multiplied by log-scaled 30-day sales and a small freshness boost for the first two weeks. The combined multiplier is capped at 2.5 so a bestseller can't outrank an exact title match.

      Before changing weights, run `make search-eval` against the 400 judged queries and paste nDCG@10 into the pull request. A drop of more than 0.01 in any one language blocks the change.
    prompt: Boost best-selling products more strongly in search ranking
  - name: Autocomplete suggestions
    description: Built from past queries rather than titles
    body: |
      The `suggest` index is rebuilt nightly from queries typed by at least 15 different visitors that led to a click. The box debounces by 150 ms and aborts the previous request so late answers can't overwrite newer ones.
  - name: Deep result pages are capped
    body: |
      The storefront stops at page 100. Crawlers asking for page 900 caused `Result window is too large`. Don't raise `max_result_window`; internal exports should use `search_after` with a point in time.
  - name: No typo tolerance for model numbers
    description: Fuzziness is off for terms containing digits
    body: |
      Fuzzy matching runs only as a second pass when the exact query gives fewer than three hits, and skips any term with a digit. People looking for cartridge `TX-410` were buying the incompatible `TX-470`.
  - name: Sponsored listing slots
    description: Ads are inserted after organic ranking
    body: |
      Paid results occupy positions 1, 6 and 13, are always labelled, and must satisfy the active filters. The ads call has an 80 ms budget; if it misses that, the page renders without them. An item shown as an ad is removed from the organic results on that page.

      Clicks are billed once per visitor and listing per day, through the `/out/ad` redirect. Link prefetching must stay disabled on those cards or hovering would cost the seller money.
  - name: Search outage fallback
    description: Postgres trigram lookup when the cluster is down
    body: |
      After ten consecutive failures the breaker in `search/client.py` opens and queries go to a `pg_trgm` title match on the replica. That mode has no facets, returns 48 results at most and sets `degraded: true`.

      The storefront hides the filter sidebar when it sees that flag. One probe request goes to the cluster every 30 seconds and three successes close the breaker. The fallback has its own pool of five connections so it cannot crowd out account pages.
  - name: Search results lag behind edits
    description: Up to 40 seconds of staleness is by design
    body: |
      The indexer batches changes for ten seconds and the index refreshes every thirty. A changed price can therefore look old on the results page while the product page is already right. Checkout never trusts indexed prices.

      Don't pass `refresh=true` on writes; doing that during a large import created thousands of tiny segments and tripled query latency. The seller dashboard reads Postgres so people see their own edits at once. Investigate only when `search_index_lag_seconds` stays above 120.
    prompt: I edited a price and the search results kept showing the old one for half a minute
  - name: Recommendations from co-purchases
    body: |
      "Often bought together" comes from a nightly SQL job writing `product_pairs`, ranked by lift with at least five shared orders. New items fall back to category bestsellers. Sensitive health categories are excluded in both directions.
  - name: Zero-result query report
    description: Weekly list for the merchandising team
    body: |
      `search/reports/zero_hits.sql` runs on Mondays and lists the 200 commonest queries with no hits. It excludes bots and anything resembling an email address or order number. Count before filters are applied, or narrow price ranges dominate.
  - name: Variants collapse to one result card
    description: The index has one document per variant
    body: |
      We index variants separately so that filtering by red and size M matches only a variant that is both. Results are collapsed on `product_id`, and the best matching variant supplies the thumbnail.

      The catch is that `hits.total` counts variants. The figure shown above the grid must come from the `product_count` cardinality aggregation, which is approximate above 3,000; that's why the UI says "3,000+". Using the raw total produced empty pages at the end of the list.
  - name: Filtered pages are noindex
    description: Only curated facet combinations are crawlable
    body: |
      Listing URLs with filter parameters get `noindex,follow`, except combinations in `seo_landing_pages`. Sort and tracking parameters are removed from the canonical link. Page two onwards keeps its own canonical instead of pointing at page one.
  - name: Stock reservations
    description: How holds prevent overselling, and where they have gone wrong
    body: |
      ## Rule
      Sellable quantity is `on_hand - reserved`. Adding to the basket reserves nothing. A hold is taken when the shopper reaches the payment step and lasts 25 minutes, slightly longer than the checkout sweeper waits.

      ## Taking a hold
      It is a single conditional statement in `services/inventory/reserve.py`:

      `UPDATE stock SET reserved = reserved + :n WHERE offer_id = :id AND on_hand - reserved >= :n`

      Zero rows means sold out. The earlier version read the count and then wrote it, and sold one vintage chair to three people.

      ## Things to preserve
      - Process lines sorted by `offer_id`. Two baskets holding the same items in opposite sequence caused `deadlock detected` during the autumn sale.
      - All lines succeed or none do.
      - No network calls inside the transaction.
      - Each hold has a row in `reservations`, so releasing twice is harmless.

      ## Late payments
      If money arrives after the hold expired, we try to reserve again. When that fails the authorisation is voided and the buyer gets an apology. We never push the count below zero to make an order fit.

      ## Why not Redis
      A counter in Redis was faster in the benchmark but drifted after a failover, and Postgres manages about 900 holds a second on a single hot row. Our busiest launch needed 60. The nightly `audit_reserved` job compares the column with the open rows and reports differences.
    prompt: |
      We had a burst of 500s at the payment step during last night's sale. Postgres logged `ERROR: deadlock detected` with two processes both running `UPDATE stock SET reserved = ...`. It seems to involve only baskets with several items. Someone added bundle support to that code last week. Please work out the cause and fix it.
  - name: Warehouse stock file
    description: The SFTP drop is a snapshot that is already old
    body: |
      The fulfilment partner uploads `STOCK_<timestamp>.csv` hourly. Wait for the matching `.done` marker before reading; we once imported half a file and zeroed everything after the letter M.

      Counts are as of the timestamp in the name, which is warehouse local time. `apply_snapshot()` subtracts anything dispatched since then. A SKU absent from the file is left unchanged and reported. Files older than the last one applied are skipped, since they sometimes resend a whole day.
    prompt: Half our warehouse SKUs went to zero stock after the hourly SFTP import
  - name: Volumetric weight
    body: |
      Carriers bill the greater of actual weight and length × width × height in centimetres divided by 5000. `billable_weight()` adds 2 cm of packaging per side. Listings without dimensions use category defaults, which undercharges for lampshades.
    prompt: We're undercharging postage on big light parcels
  - name: Buying a shipping label costs money
    description: Reprints must reuse the stored label
    body: |
      Each `create_label` call to Parcelwick is billed. Reprinting fetches `shipments.label_key` from storage. Changing the address means voiding first; unused labels are refunded only if voided within 14 days. Thermal printers need the ZPL version.
    prompt: Add a reprint label button to the shipment page
  - name: Tracking status mapping
    description: Carrier scans reduce to six statuses
    body: |
      `shipping/tracking_map.py` normalises carrier codes. Sort scans by `occurred_at`, not arrival. "Delivered to pickup point" maps to `ready_for_collection`, not `delivered`; getting that wrong started return windows before the buyer had the parcel.

      Unknown codes keep the previous status and increment `tracking_unmapped_total`. Two of the carriers send local times without an offset, so the adapter infers one from the depot's country. Polling stops after 45 days, at which point the parcel is flagged as possibly lost.
  - name: Delivery date estimates
    description: Handling days plus transit days on two calendars
    body: |
      `estimate_delivery()` adds the seller's handling time using the origin country's working days, then transit time using the destination's. Orders after the 14:00 cutoff in the seller's time zone start counting from the next working day.

      The result is a pair of plain dates. Don't pass them through `new Date("2025-03-04")` in the browser, which reads them as UTC midnight and shows the previous day anywhere west of London. Use `parsePlainDate` from `packages/format`.
    prompt: Customers in Canada see the estimated delivery date one day too early
  - name: Return flow
    description: Refund on receipt, or automatically if the seller goes quiet
    body: |
      Buyers have 30 days from delivery to open an RMA. Once tracking shows the return has arrived, the seller has three working days to inspect it; after that `auto_refund_returns` pays the buyer anyway.

      Original postage is refunded only when the whole seller order comes back, and only at the standard rate. Personalised and hygiene goods can be returned solely as faulty. Returned units don't go back on sale until somebody marks them `resellable`.
  - name: Customs data
    body: |
      Shipments leaving the customs union need `hs_code`, `origin_country` and a plain description per line. Declare the price actually paid. Never mark a sale as a gift, even when the buyer chose gift wrapping.
  - name: Pickup point ids are unstable
    body: |
      The carrier recycles locker ids. Store the full name and address on the shipment, and revalidate a saved favourite at checkout. Lockers need a mobile number and refuse parcels with a side over 60 cm.
  - name: Free shipping threshold
    description: Evaluated per seller after discounts
    body: |
      `free_over_minor` is compared with that seller's subtotal after promotions, not the whole basket. A voucher can therefore bring postage back. The progress bar must use `remaining_for_free_shipping` from the API instead of computing its own.
  - name: Pre-orders
    body: |
      Offers with `release_on` in the future sell against `preorder_cap`, not `on_hand`. They ship separately from other lines. Postponing the date by over two weeks emails every buyer a one-click cancellation link.
  - name: Lithium batteries and aerosols
    body: |
      Offers with a `hazard_class` can only use ground services, so express and island destinations are filtered out in `eligible_services()`. One such line restricts the whole parcel. An empty result should name the item responsible.
  - name: Bundles have no stock of their own
    description: Availability derives from the components
    body: |
      A bundle's quantity is the minimum over `bundle_components` of available units divided by units required. Pick lists show the components. Bundles can't contain other bundles or mix goods from different sellers.
  - name: Shipping rate cache
    description: Live quotes are cached for six hours with a table fallback
    body: |
      The key is origin, destination postcode prefix, weight band and service. If the carrier takes over two seconds we use `fallback_rates` and absorb any difference. Remote-area postcodes bypass the cache because their surcharges differ within a prefix.
  - name: Manual stock adjustments need a reason
    description: Feedback from operations about unexplained corrections
    body: |
      Change quantities through `adjust_stock(offer, delta, reason, actor)`, including in one-off scripts.

      **Why:** I once set `on_hand` directly to repair a count, and the operations lead spent an afternoon hunting for twelve units that the movement report couldn't explain. Shrinkage figures for the insurer come from that report.

      **How to apply:** send a delta instead of an absolute number, choose among `damaged`, `lost`, `found` and `recount`, and put the ticket number in the comment.
  - name: Safe schema migrations
    description: Expand and contract rules for Alembic on busy tables
    body: |
      ## Background
      Migrations run as a Job before the new pods start, so the previous release has to work against the new schema. In February a harmless-looking `ALTER TABLE orders` waited behind a report query, everything else waited behind it, and the shop was down for six minutes.

      ## Always
      - `migrations/env.py` sets `lock_timeout = '3s'` and retries five times. Don't override it.
      - One table per revision.
      - Read the SQL from `alembic upgrade --sql` before asking for review.

      ## Recipes
      - New index: `postgresql_concurrently=True` inside `autocommit_block()`. A failed build leaves an invalid index that must be dropped before retrying.
      - New foreign key: add it `NOT VALID` and validate in a later revision.
      - Making a column mandatory: add a `NOT VALID` check that it is not null, validate, then `SET NOT NULL`, which skips the table scan.
      - Renaming a column: add the new one, write both, copy the data, switch reads, drop the old. That takes three releases.
      - Dropping a column: remove it from the model one release earlier, since SQLAlchemy names every mapped column in its SELECT.

      ## Downgrades
      We don't write them. `downgrade()` raises, and mistakes are fixed by a new revision. Autogenerate sees a rename as a drop followed by an add, which would destroy the data, so never commit its output unread.
    prompt: Rename the column customers.phone to phone_number
  - name: PgBouncer and prepared statements
    description: Transaction pooling breaks anything tied to a session
    body: |
      Services connect through PgBouncer in transaction mode, so consecutive transactions may land on different server connections. With asyncpg that showed up as `prepared statement "__asyncpg_stmt_7__" does not exist`, only under load.

      Build engines with `shopcore.db.make_engine()`, which disables the statement cache and gives statements unique names. For the same reason use `SET LOCAL` instead of `SET`, and don't use `LISTEN`. Tools that really need a session can take `DATABASE_DIRECT_URL`, which has only ten slots.
    prompt: 'new service throws InvalidSQLStatementNameError: prepared statement "__asyncpg_stmt_3__" does not exist in staging but not locally'
  - name: Read your own writes
    description: Requests stick to the primary briefly after a mutation
    body: |
      GET handlers use the replica, which can trail by a couple of seconds. Mutations set the `rw_until` cookie, routing that visitor to the primary for ten seconds. Server-side fetches must forward it, or freshly saved data seems to vanish.
    prompt: |
      A tester saved a new delivery address and was sent back to the list, where it was missing. Refreshing a second later shows it. The row is definitely in the primary. It started when we moved that page's fetch to the server, and I can't reproduce it locally with a single database.
  - name: Multiple Alembic heads
    body: |
      When two branches both add a revision you get `Multiple head revisions are present`. Rebase and point your `down_revision` at the new head, then update `migrations/HEAD`. We don't use `alembic merge`; history stays linear.
  - name: Backfills run in batches
    description: Data changes go in scripts, outside migrations
    body: |
      Put backfills in `scripts/backfills/` and subclass `Backfill`. It walks the primary key 2,000 rows at a time, commits each batch, saves its position in `backfill_progress` and sleeps whenever replica lag passes five seconds.

      A single UPDATE over `order_lines` once wrote 40 GB of WAL and left the replica twenty minutes behind. Start the script with `shopctl job run`, not from a shell in a web pod, which disappears at the next deploy. Make the WHERE clause skip rows already done.
    prompt: Populate the new tax_category field for all 30 million existing order lines
  - name: Timestamps are timestamptz
    description: Aware UTC datetimes everywhere
    body: |
      Columns are `timestamptz` named `*_at`; calendar dates are `date` named `*_on`. In Python call `shopcore.clock.now()`. `datetime.utcnow()` is banned by lint because it returns a naive value that can't be compared with ours.
  - name: Primary keys are UUIDv7
    description: Generated in the application for index locality
    body: |
      New tables take ids from `shopcore.ids.new_id()`. Random v4 keys scattered inserts across the index and inflated WAL. Version 7 reveals creation time, so never use one as an unguessable link. `categories` still has integers.
  - name: Text with a check instead of enum types
    body: |
      Status columns are `text` with a CHECK constraint, mirrored by a `StrEnum`. Native Postgres enums can't drop a value and made deploy sequencing awkward. Two old ones remain, `address_kind` and `media_type`; don't add more.
  - name: Audit table partitions
    description: Monthly partitions are created three months ahead
    body: |
      `audit_events` is range-partitioned on `created_at`. `ensure_partitions` creates upcoming months and detaches those older than two years. There is no default partition, so `no partition of relation found for row` means that job has stopped.

      Run `shopctl db ensure-partitions` to recover at once. Queries need a `created_at` range or they visit every month, and any unique constraint has to include that column. Detached months are exported as Parquet to the archive bucket before they are dropped.
  - name: Autovacuum on the stock table
    description: Hot updates depend on leaving quantity columns unindexed
    body: |
      `stock` has two million rows and is updated constantly. It uses `fillfactor = 70` and `autovacuum_vacuum_scale_factor = 0.01`. Don't index `on_hand` or `reserved`: that disables HOT updates, and when we tried it the table grew ninefold in a week.

      If dead tuples keep rising although vacuum runs, look in `pg_stat_activity` for an old transaction holding back the horizon. Reclaim space with `pg_repack`. `VACUUM FULL` takes an exclusive lock and would stop all purchases.
  - name: Relationships raise on lazy load
    description: Choose eager loading explicitly to avoid N+1 queries
    body: |
      Models declare `lazy="raise"`. If you see `'Order.lines' is not available due to lazy='raise'`, add `selectinload()` to the query instead of changing the model. Use `joinedload` only for many-to-one. List endpoints have `assert_max_queries` tests.
    prompt: "Fix InvalidRequestError: 'Shipment.parcels' is not available due to lazy='raise'"
  - name: Restoring the database
    description: Point-in-time recovery procedure and results of the last drill
    body: |
      ## What we have
      A base backup is taken every night and WAL is archived continuously to a bucket in a second region. Retention is 35 days. The replica is not a backup; it repeats a bad DELETE within a second.

      ## Recovering a few rows
      This is the usual case, and production stays up throughout.

      - Find the time of the mistake in the audit trail or the query log.
      - Run `shopctl db clone --at "<UTC time>"` for a moment just before it. This creates a separate instance with no application access.
      - Copy the rows out with `\copy` and load them into a scratch schema on the primary.
      - Insert from there in a reviewed transaction, parents before children. Remember rows removed by cascades.
      - Destroy the clone the same day, as it holds personal data.

      ## Recovering everything
      Only the incident lead can decide this. Stop the workers first, otherwise they resend emails and repeat captures for work the restored database believes is pending. Afterwards, fetch provider events for the lost interval, rebuild search and reapply erasure requests.

      ## Last drill
      In September the 610 GB base took 48 minutes to fetch and WAL replay took another 19. The target is 90 minutes. The one surprise was that the clone lacked our custom parameter group and refused to start with a lower `max_connections`; the command now copies it.
    prompt: Someone accidentally wiped a customer's wishlists in production this morning. Can we get them back?
  - name: Statement timeouts by role
    body: |
      `app_web` is limited to 5 seconds, `app_worker` to 60, and `analyst` to ten minutes on the replica. `canceling statement due to statement timeout` in a request means the query needs fixing or moving to a job.
  - name: Email addresses are case-insensitive
    description: Unique index on the lowercased value
    body: |
      `users` has a unique index on `lower(email)`. Queries must use the same expression or they scan the table. Keep the original spelling for sending, and don't strip dots or plus suffixes.
  - name: Advisory locks for singleton jobs
    description: Transaction-scoped locks with registered keys
    body: |
      Wrap work that must not overlap in `with singleton(LockKey.PAYOUT_RUN)`. It uses `pg_try_advisory_xact_lock` and exits quietly when somebody else holds it. Keys are listed in `shopcore/locks.py`; Python's `hash()` differs between processes, so never derive one that way.
  - name: Transactional outbox
    description: Domain events are written with the data and relayed afterwards
    body: |
      ## Why
      We used to commit and then publish to RabbitMQ. A pod killed between the two left paid orders that no seller ever heard about. Publishing first was worse, because consumers looked for rows that didn't exist yet.

      ## Publishing
      Call `outbox.add(session, event)` inside the same transaction as the change. Service code never opens a broker channel. If the transaction rolls back, the event goes with it.

      ## The relay
      - `services/relay` polls every 200 ms using `FOR UPDATE SKIP LOCKED`, 500 rows at a time.
      - A row is marked `published_at` only after the broker confirms it.
      - It selects on `published_at IS NULL`. Remembering the highest id seen skipped events, since transactions commit out of sequence.
      - Published rows are removed after three days.

      Delivery is at least once. The routing key is the event name, such as `order.paid`, on the `domain` topic exchange.

      ## When it stalls
      The alert is `OutboxOldestUnpublished`, firing at two minutes. Check the relay logs and then the broker's alarms. Nothing is lost while it's down, and it clears a backlog at about 3,000 events a second, so warn whoever is watching the consumers.

      ## What doesn't belong
      Page views and other tracking data go to the analytics collector. They have no transaction to be consistent with and would multiply the table's traffic by fifty.
    prompt: Publish a domain event to RabbitMQ whenever a review is approved
  - name: Consumers must tolerate duplicates
    description: The inbox table records handled message ids
    body: |
      Decorate handlers with `@once(consumer="name")`. It inserts the message id into `inbox` in the handler's transaction and skips repeats. That protects database effects only; calls to outside services need their own idempotency key.
    prompt: Loyalty points got awarded twice because the same message was delivered again
  - name: Dead letter queue replay
    description: Inspect, fix, then replay at a limited rate
    body: |
      A message that fails all its attempts goes to `<queue>.dead`, with the exception in the `x-last-error` header. Look with `shopctl dlq peek <queue>`, which doesn't consume anything. Once the fix is deployed, run `shopctl dlq replay <queue> --rate 20`.

      Filter with `--error` when causes are mixed. Think before replaying notifications older than a day, as "your parcel is on its way" after delivery confuses people. Dead messages expire after 14 days. Purging needs the owning team's agreement.
    prompt: There are 4,000 messages in the fulfilment dead letter queue, get them reprocessed
  - name: Task arguments are ids
    body: |
      Celery tasks take ids and primitives, serialised as JSON, and load fresh rows themselves. Passing a model raises `EncodeError`. New parameters need defaults, because messages queued by the previous release are still waiting during a deploy.
  - name: Worker queues by urgency
    description: Three Celery queues with separate deployments
    body: |
      `critical` is for payments and login mail, `default` for most things, and `bulk` for imports and exports. Routing lives in `workers/routes.py`. Anything that fans out to over 1,000 tasks belongs in `bulk`.

      The split dates from a 90,000-row catalogue upload that held up sign-in codes for forty minutes. Message priorities were tried first and didn't help, since workers had already reserved the slow tasks. An unrouted task falls into `default` with a warning.
  - name: Long countdowns get redelivered
    description: Use scheduled_actions for anything more than ten minutes away
    body: |
      A Celery task with `countdown` or `eta` sits unacknowledged in a worker's memory. RabbitMQ closes the channel after 30 minutes with `PRECONDITION_FAILED - delivery acknowledgement on channel 1 timed out`, and everything that worker held is delivered again.

      For delays beyond ten minutes insert a row into `scheduled_actions` with `run_at`; a poller enqueues it when due. Those rows can also be cancelled and inspected, which revoking a task never did reliably across restarts.
    prompt: Schedule a Celery task to run three days after delivery
  - name: Retry policy
    body: |
      Inherit from `RetryingTask`: six attempts, exponential backoff, full jitter, capped at five minutes. Only `TransientError` subclasses are retried. Validation failures and 4xx responses other than 429 fail immediately. Never set `autoretry_for=(Exception,)`.
  - name: Event schema changes
    description: Additive only, otherwise a new version
    body: |
      Payload models are in `libs/events/`. Adding an optional field is fine. Removing, renaming or changing a meaning needs a `.v2` event, published alongside the old one until its consumers are gone. Consumers ignore unknown fields.
  - name: Beat runs as exactly one replica
    body: |
      The `celery-beat` Deployment uses `strategy: Recreate`. With a rolling update two schedulers overlapped and periodic jobs fired twice. Schedules are in `workers/schedule.py`, all in UTC so clock changes neither skip nor repeat them.
  - name: PDF worker memory growth
    description: Children are recycled instead of chasing the leak
    body: |
      Workers rendering invoices and packing slips grew by about 6 MB per document until the kernel killed them, leaving `WorkerLostError: Worker exited prematurely: signal 9`. `tracemalloc` showed nothing, because the growth is in the native font library.

      We run that pool with `--max-tasks-per-child=50` and share one font configuration per process. Raising the memory limit merely postponed the crash. Two days already went into finding the leak itself, so don't reopen it without a new lead.
    prompt: invoice rendering workers keep dying with signal 9 after a few hours
  - name: Broker disk alarm blocks publishers
    description: An unconsumed debug queue filled the volume
    body: |
      In May publishes hung without errors. A forgotten queue bound to `#` had filled RabbitMQ's disk, triggering flow control. Check `rabbitmq-diagnostics alarms` first. Temporary queues now need the `tmp.` prefix, which gives them a one-hour expiry.
  - name: Why we did not adopt Kafka
    description: Decision from the April architecture review
    body: |
      Peak traffic is around 300 events a second, which RabbitMQ handles with plenty of room. The two arguments for Kafka were replaying history and feeding the data warehouse. The first has come up once and was solved with a query; the second is covered by nightly extracts.

      Nobody on the rota has operated it, and the managed offer cost more than our database. Revisit if we sustain 5,000 a second or a team really needs stream joins.
  - name: Prefetch for slow tasks
    body: |
      Bulk workers use `worker_prefetch_multiplier=1` with `acks_late`. With the default of four, one process hoarded several long exports while the others sat idle. The fast pools keep the default, where it helps throughput.
  - name: Large payloads go to object storage
    description: Messages are limited to 128 KB
    body: |
      The publisher raises `PayloadTooLarge` above 128 KB. Write the content with `blobs.stash()` and send its key instead. Stashed objects live 21 days, deliberately longer than a dead-lettered message can.
  - name: Redis instances have different jobs
    description: One evicts, the other must not
    body: |
      `redis-cache` uses `allkeys-lru` and can be flushed at any time. `redis-state` uses `noeviction` and holds sessions and rate counters. Every key needs a TTL. Use `SCAN`; a `KEYS *` once froze logins for nine seconds.
  - name: Email deliverability
    description: Sending domains, authentication and what to check when mail lands in spam
    body: |
      ## Two streams
      Receipts, password resets and shipping notices leave from `orders.shop.example`. Newsletters and reminders leave from `news.shop.example`, on a separate IP pool. Every template declares its `stream`. They were split after one campaign to an old list sent receipts to junk folders for a week.

      ## Authentication
      - SPF, DKIM and DMARC records are managed in `infra/dns/mail.tf`.
      - DMARC is `p=reject`, so a new tool sending in our name will bounce until it has its own DKIM selector.
      - The SPF record already uses nine of its ten permitted DNS lookups. One more nested `include:` yields `permerror` for everybody. Give new vendors their own subdomain.
      - Messages on behalf of a seller use our From address with the shop's display name, and a relay address in Reply-To.

      ## Volume
      A new IP starts at 2,000 messages a day and doubles every second day, beginning with recent buyers. Recipients who haven't clicked for a year are dropped from campaigns. The complaint rate has to stay below 0.1%; sending pauses automatically at twice that.

      ## Diagnosing
      Ask for the full headers and read `Authentication-Results`. Then compare deferrals by receiving provider on the mail dashboard. If only one provider is affected it is usually throttling, and slowing down works better than opening a ticket. Promotional blocks inside receipts also hurt, so decline those requests.
    prompt: The new helpdesk vendor wants us to add their include to our SPF record
  - name: Email templates are MJML
    description: Edit the source and preview locally
    body: |
      Sources are `services/notify/templates/*.mjml` with Jinja placeholders; the HTML beside them is compiled. Run `make email-preview` to view fixtures in each language. Every template needs a `.txt` twin. Avoid flexbox and background images, which desktop Outlook ignores.
  - name: Suppression list
    body: |
      Hard bounces and spam complaints add the address to `email_suppressions`, and `send()` then returns `suppressed` without raising. Check there first when one customer gets nothing. Support can clear a bounce but never a complaint.
    prompt: |
      Support escalated a customer who says they've had no emails from us since March. The address on the account is spelled correctly and they've checked their junk folder. Their mailbox was apparently closed for a while and then reopened. Our worker logs show no errors and everybody else is fine. Where should I look?
  - name: Non-production mail is captured
    description: Staging and local send to Mailpit
    body: |
      Outside production all messages go to Mailpit, locally on port 8025. To check a real client, add a company address to `MAIL_PASSTHROUGH`. Never switch the transport itself; seeded accounts would generate thousands of bounces.
  - name: Abandoned basket reminders
    description: One message, four hours later, with consent
    body: |
      The reminder goes out four hours after the last basket change, at most once a week per person, and only with marketing consent. An address typed into checkout is not consent.

      Eligibility is checked again at send time: skip it if they've since bought anything, even as a guest, or if every item has sold out. We don't include a discount, because regulars learned to leave and wait for it. Ten percent of people are held out to measure the effect.
    prompt: Nudge shoppers who left without buying by mailing them a 10% code
  - name: Unsubscribe must be a POST
    description: Link scanners were opting people out
    body: |
      Corporate mail scanners open every link, so a GET only shows a confirmation page. The change happens on POST, including the one-click `List-Unsubscribe-Post` header flow. It must work without logging in.
    prompt: People say they were unsubscribed from the newsletter without ever clicking anything
  - name: Long receipts get clipped
    description: Keep HTML under 100 KB
    body: |
      Some webmail cuts messages off near 100 KB, hiding the legal footer. The order confirmation lists the first 15 lines and links to the rest. `test_email_size.py` renders the largest fixture and fails above 90 KB.
  - name: Notification language
    body: |
      Workers have no request locale. Use `order.locale` for purchase messages, `user.locale` for account messages and the shop's language for sellers. Wrap rendering in `with use_locale(...)`; a global setting leaked Dutch into the next task.
  - name: Back in stock alerts
    description: Sent in waves proportional to quantity
    body: |
      When an offer goes from zero to available we wait ten minutes, in case it was a typo or a released hold, and then notify five subscribers per unit, oldest first. Another wave follows every two hours while stock remains.

      Before this, a single returned teapot triggered 1,800 emails and plenty of angry replies. Subscriptions are per variant, are removed once notified, and lapse after 90 days. The logic is in `notify/restock.py`.
  - name: SMS quiet hours and cost
    description: Texts are for delivery updates only
    body: |
      No texts between 21:00 and 08:00 recipient time. Keep templates within GSM-7: one curly apostrophe switches the encoding and cuts a segment from 160 characters to 70. Numbers are stored in E.164.
  - name: Web push permission
    body: |
      Request permission only when somebody presses "Notify me" on the tracking page, never on load. A 404 or 410 from the push service means the subscription is dead; delete it from `push_subscriptions`.
  - name: Seller order digest
    body: |
      Shops with over 20 orders a day default to an hourly summary instead of one message per sale. Express orders and cancellation requests bypass it. The cursor is `last_digest_at`; empty digests aren't sent.
  - name: Newsletter double opt-in
    description: Consent is a history with evidence
    body: |
      Signing up writes a `pending` row to `consent_events`; only the confirmation link makes it `granted`. We record the time, the form it came from and the version of the wording shown. The current state is simply the latest row, and nothing is overwritten.

      Checkboxes start unticked in every country. The campaign tool gets a copy every fifteen minutes but is not the source of truth, and lists from fairs or partners must not be uploaded to it directly.
  - name: Tone of customer-facing copy
    description: Feedback from the content lead on wording
    body: |
      Write plain British English in sentence case, with no exclamation marks and no "Oops". Say "basket" to shoppers although the code says cart.

      **Why:** the content lead rewrote a dozen of my error messages, pointing out that jokes read badly when somebody's money is involved.

      **How to apply:** say what happened, whether they were charged, and what to do next. Flag new strings in the pull request so they can be reviewed before translation.
    prompt: Write the wording for the error shoppers see when something goes wrong on our side
  - name: Replies by email
    description: Inbound mail is threaded by the reply address
    body: |
      Conversation mail carries a signed `reply+<thread>` address. `notify/inbound.py` strips quoted history and posts the rest. Drop anything with an `Auto-Submitted` header other than `no`; two out-of-office responders once exchanged 600 messages through us.

      Attachments are limited to images and PDFs, and small inline pictures are discarded as signature logos. If the sender isn't a participant, the message is held for support. Samples of awkward quoting styles are in `notify/tests/inbound/`; add one with each parser fix.
  - name: Hydration mismatches
    description: Known causes of server and client markup differing in the storefront
    body: |
      ## Symptom
      The console shows `Hydration failed because the initial UI does not match what was rendered on the server`, or minified React error 418 in production. React then throws away the server markup, and the page flashes and loses focus.

      ## Causes we have actually had
      - Relative times such as "3 minutes ago". Use `<RelativeTime>`, which renders an absolute date first.
      - Reading `localStorage` during render for the recently viewed strip.
      - Branching on `window.innerWidth`. Render both layouts and hide one with CSS.
      - Node and the browser shipping different ICU data, so French prices had different kinds of non-breaking space. `formatMoney` normalises them now.
      - A `<div>` inside a `<p>`, which the parser silently rearranges.
      - Shuffling the featured shops with `Math.random()`. The loader passes a seed.

      ## Finding the culprit
      Run `pnpm dev:ssr` with the same locale and time zone as the report; the development build prints the differing node. Try a clean profile too. Translation and coupon extensions rewrite the DOM before we hydrate, and account for most of the remaining reports.

      ## Fixing
      Prefer making the first render deterministic. For things that really only exist in the browser, use `useHydrated()` and keep a placeholder of the same size. `suppressHydrationWarning` is allowed on the sale countdown and nowhere else, since it hides the message while leaving stale text on screen.
    prompt: |
      I added a "recently viewed" row to the home page and now the whole page flickers once on load. Production logs are full of `Minified React error #418`. It doesn't happen in a fresh private window, only after I've looked at a few products. Client-side navigation to the home page is fine too. What's going on?
  - name: Query keys come from the factory
    description: TanStack Query conventions for server state
    body: |
      Use `keys.*` from `web/src/api/keys.ts`, never inline arrays. Keys include locale and currency; leaving those out showed euro prices after switching to pounds. Don't copy query results into Zustand, which holds UI state only.
    prompt: After switching currency the product cards still show the cached euro prices
  - name: Generated API client
    body: |
      `packages/api-client/src/gen/` is generated from the OpenAPI schema. Change the Pydantic model, run `make api-client` and commit both. Hand edits are overwritten, and CI fails when the output is stale.
    prompt: The TypeScript types don't have the field I just added to the Pydantic response model
  - name: Design tokens
    description: No raw colours or pixel spacing in components
    body: |
      Style with CSS Modules and variables from `packages/ui/tokens.css`. Choose semantic names such as `--color-text-danger` over palette steps, since dark mode only remaps the semantic ones. Stylelint rejects hex values elsewhere.
  - name: Forms use react-hook-form and zod
    description: Validation timing and server error mapping
    body: |
      Build forms with `useShopForm(schema)`, which validates on blur and then on every change once a field has an error. Pass API failures to `applyServerErrors()` so they appear beside the right input; anything unmatched goes in the summary at the top.

      Keep the submit button enabled while the form is invalid, and move focus to the first problem on submit. Always set `autocomplete` attributes. For numeric codes use `inputMode="numeric"`, because `type="number"` changes value when people scroll.
  - name: Bundle size budget
    description: 180 KB gzipped for the storefront entry
    body: |
      `pnpm size` fails above 180 KB. Inspect with `pnpm analyze`. Load maps, charts and editors through `lazy()`. Import icons by their own path, since the barrel file pulls in all 900. Raising the budget needs the front-end lead's approval.
    prompt: size check is failing since I added the chart library
  - name: Chunk load errors after a deploy
    description: Old tabs request assets that no longer exist
    body: |
      `Failed to fetch dynamically imported module` spiked after every release because the upload step deleted the previous hashed files while open tabs still referred to them. Assets now stay in the bucket for 30 days, so don't put `--delete` back on the sync command.

      As a second defence `lazyWithReload()` reloads the page once, guarded by a `sessionStorage` flag against loops. It never reloads during payment. Missing assets must return a real 404 instead of the HTML shell.
    prompt: People who leave a tab open get a blank screen when they navigate after we ship a release
  - name: Dialog focus handling
    body: |
      Use `<Dialog>` from `packages/ui` for modals and drawers. It traps focus, makes the background `inert` and restores focus on close. The accessibility audit failed our hand-made mini basket on all three. Announce additions through `useAnnounce()`.
    prompt: Keyboard users can tab to the page behind the size guide modal
  - name: Translation strings
    description: ICU messages, with only English edited by hand
    body: |
      Add messages to `web/locales/en.json`; other languages arrive through the translation sync. Use ICU plurals instead of `count === 1`, as Polish has more forms. Never build a sentence by concatenation. Check layouts with `?locale=pseudo`.

      Give each key a `description`, because translators see no screenshots and rendered "Order" as a verb on the history page. If the meaning changes, create a new key so that stale translations aren't kept. `pnpm i18n:check` finds unused keys and mismatched placeholders.
  - name: Product page LCP
    description: The first gallery image must load eagerly
    body: |
      The main photo is the largest contentful paint on product pages. It is rendered on the server with `fetchpriority="high"`, explicit dimensions and no lazy loading. When `<Picture>` made `loading="lazy"` its default, mobile p75 went from 2.1 to 3.4 seconds; pass `priority` to opt out.

      Only that one image gets the flag. The carousel script attaches later and must reuse the existing element. Judge changes by the field data dashboard, since office laptops hide the difference.
    prompt: Largest contentful paint on mobile product pages has regressed
  - name: Inputs zoom on iPhones
    description: Form controls need a 16px font
    body: |
      iOS Safari zooms in when a focused input has text smaller than 16px. Keep controls at `--font-size-md`, even in compact layouts. Don't work around it with `maximum-scale=1`, which stops people enlarging the page elsewhere.
  - name: Filter state lives in the URL
    description: Back button and scroll restoration on listing pages
    body: |
      Filters, sorting and page number are query parameters managed by `useListingParams()`. Checkbox changes push history; slider drags replace it. We use "Load more" with `?page=` so going back restores position and the footer stays reachable.
  - name: No any and no casts
    description: Review feedback on silencing the TypeScript compiler
    body: |
      Don't quiet type errors with `any`, `as` or `!`.

      **Why:** a cast I added hid a nullable `seller` and crashed the wishlist.

      **How to apply:** accept `unknown`, narrow or parse it, and end switches with `assertNever`.
  - name: Stacking layers
    body: |
      Use the five `--z-*` variables: sticky, dropdown, drawer, dialog, toast. If a menu is still hidden, an ancestor's `transform` has probably created a stacking context. Render it through `<Portal>` instead of raising the number.
  - name: Service worker was removed
    description: Keep serving the self-destructing sw.js
    body: |
      Offline caching showed week-old prices and was dropped in January. `web/public/sw.js` now only clears caches and unregisters itself. It looks unused but must stay for returning visitors. Push uses a separate worker under `/push/`.
  - name: Sessions and sign-in
    description: Opaque cookies backed by Redis, and why we left JWTs
    body: |
      ## Design
      The browser holds an opaque id in the `__Host-sid` cookie, marked HttpOnly and Secure. The record is in `redis-state` under a hash of that id. We moved away from JWTs in local storage because they couldn't be revoked and any injected script could read them.

      ## Lifetimes
      - Shoppers: 30 days, sliding.
      - Seller staff: 12 hours idle, seven days at most.
      - Back office: eight hours, through company single sign-on.

      The expiry is extended at most once an hour to keep writes down. The id is replaced at login and whenever privileges change.

      ## Revoking
      Each user has a set `user_sessions:<id>`. `revoke_all(user, keep_current=True)` in `services/identity/sessions.py` walks it, and is already called on password change. Anything that ends access on other devices should go through that function, because it also closes live chat sockets and forgets remembered browsers.

      ## Sensitive actions
      Changing the email address, viewing saved cards and exporting data need a password entered within the last ten minutes. Add `Depends(recent_auth)` to the route; the client recognises `reauth_required` and opens the prompt, then repeats the request.

      ## Between services
      The gateway resolves the cookie once and passes a signed identity header inward, valid for a minute. Inner services never see the cookie. If Redis is unavailable, browsing continues anonymously while account pages return 503, and we don't clear anyone's cookie.
    prompt: Add a "sign out of all other devices" button to account settings
  - name: CSRF protection
    description: Custom header plus an Origin check
    body: |
      Mutating requests need `X-Shop-CSRF` matching the cookie, and an allowed `Origin`. `apiFetch` adds the header; a bare `fetch` gets 403 `csrf_failed`. Only signed callbacks are exempt, listed in `gateway/csrf.py`.
  - name: Password reset links
    body: |
      Reset tokens are single-use, stored hashed and valid for 30 minutes. The endpoint answers identically whether or not the account exists. Build the link from `PUBLIC_BASE_URL`, never the Host header.
  - name: Password hashing
    body: |
      New hashes are Argon2id. About a fifth of accounts still have bcrypt from the old platform and are rehashed at their next successful login, so keep that verifier. Hashing runs in a thread and takes roughly 120 ms.
  - name: Account erasure
    description: What is deleted, what is kept and who else has to be told
    body: |
      ## Flow
      A deletion request starts a 14-day grace period, during which signing in cancels it. It is postponed while there is an open order, return or dispute. Then `erase_user` in `services/privacy/erase.py` runs each registered eraser and records the outcome in `erasure_log`. The legal deadline is one month, and an alert fires on day 25.

      ## What happens to the data
      - Profile, addresses, wishlists and saved cards are deleted.
      - Reviews stay, attributed to "Former customer", with their photos removed.
      - Orders are detached from the account but kept.
      - Issued invoices are untouched for ten years, as tax law requires.
      - Messages are blanked on the erased person's side only.
      - A hash of the address remains on the do-not-mail list.

      The `users` row survives as a tombstone, so foreign keys hold. Never add a cascading delete from it.

      ## New tables
      Any column holding personal data must be declared in `privacy/registry.py` with a strategy of `delete`, `blank` or `retain` and a reason. `test_registry_complete` fails for tables that reference `users` and aren't listed. The same registry drives the subject access export, so one entry covers both.

      ## Other systems
      Erasers also call the helpdesk, the campaign tool and the payment vault, and each is retried independently. The warehouse picks up tombstones overnight. Backups aren't edited; they age out, which the privacy notice explains.
    prompt: A customer invoked their GDPR right to be forgotten. Do their reviews and invoices have to go too?
  - name: No personal data in logs
    description: Log ids, never addresses or request bodies
    body: |
      Log `user_id` and `order_id`, not names, emails or addresses. The redactor in `shopcore/logging.py` only catches known keys, so anything interpolated into the message slips through. Validation errors echo their input; log `safe_errors(exc)` instead.
    prompt: Log the full request body when address validation fails so we can debug it
  - name: Content security policy
    description: Adding a third-party script takes a nonce and an allowlist entry
    body: |
      The policy is assembled in `web/server/csp.ts`. Scripts need the per-response nonce, so load vendors through `<ExternalScript>`; pasted inline snippets fail with `Refused to execute inline script`. Hosts that the vendor calls or frames need their own `connect-src` and `frame-src` entries.

      Try changes in the report-only header for two days first. Wildcards and `unsafe-eval` have been refused every time, including for the tag manager. Most violation reports come from browser extensions and can be ignored.
    prompt: The chat widget snippet is blocked with "Refused to execute inline script"
  - name: Client IP behind the CDN
    body: |
      Use `request.state.client_ip`, which the gateway derives by counting two trusted hops from the right of `X-Forwarded-For`. The leftmost entry is whatever the caller wrote. `request.client.host` is the ingress, and limiting on it throttled everyone together.
  - name: Social login account linking
    description: Never link by matching email alone
    body: |
      Identities are keyed by `(provider, subject)`. When a social login presents an address that already belongs to a password account, we ask for that password before linking. Linking automatically would let someone register a victim's address in advance and wait.

      Some providers hand out relay addresses and send the person's name only on the very first authorisation, so save it straight away. A user can't remove their last remaining way of signing in.
  - name: Support impersonation
    description: Read-only, time-limited and audited
    body: |
      "View as customer" needs a ticket number, lasts 15 minutes and blocks every mutation. Audit rows carry both `actor_id` and `subject_id`. Analytics is disabled during it, and opening a message doesn't mark it read.

      ## How it works
      The agent starts from the customer's page in the back office, which issues a one-time link to a separate hostname. That keeps its cookie apart from the agent's own shopping account. A striped banner shows who is being viewed and how long remains.

      ## What is hidden
      - Gift card codes and download links.
      - Full bank details for sellers.
      - The personal data export.
      - Conversations, unless the ticket is about one.

      Staff accounts can't be viewed at all, and viewing a shop owner needs a team lead.

      ## Writing new code
      The gateway blocks by HTTP method, so a GET with side effects slips through. Check `identity.is_impersonated` in anything that records activity. The browsing history did not, and a customer rang to ask why products they had never opened were appearing on their home page.

      If agents need to change something for a customer, build it as a back-office action under their own name. Requests to allow "just this one button" have been declined so far, because the history would then show the customer doing it.

      ## Review
      Each month the privacy lead samples twenty uses and compares them with their tickets. More than thirty in a day by one agent raises an alert.
  - name: Cookie consent gates tracking
    description: Nothing optional loads before a choice is made
    body: |
      Check `consent.has("analytics")` or `consent.has("ads")` before loading any pixel, and subscribe to changes. Events from before consent are dropped, not buffered. Reject must be as prominent as accept. Adding a vendor means raising `CONSENT_VERSION`.
    prompt: Marketing wants a retargeting pixel on every page
  - name: Seller two-factor recovery
    body: |
      TOTP is mandatory for shop owners and accepts one 30-second step either side. Ten recovery codes are shown once. Without them, a reset means repeating identity verification; support must not disable it on an emailed request.
  - name: Partner API keys
    description: Shown once, hashed and scoped
    body: |
      Keys belong to a shop rather than a person. We store a SHA-256 digest and the first eight characters for display. Two may be active at once to allow rotation, and keys unused for 180 days are disabled.
  - name: Redirect after login
    description: The next parameter accepts local paths only
    body: |
      Pass `?next=` through `safe_next()`. The penetration test bypassed a simple leading-slash check with two slashes and with a backslash. It now parses the URL, compares origins and falls back to `/account`.
  - name: Formula injection in exports
    description: Escape spreadsheet cells that came from users
    body: |
      A buyer put a formula in the second address line, and it ran when the seller opened their order export. All CSV downloads now go through `SafeCsvWriter` in `shopcore/export.py`, which puts an apostrophe before text starting with `=`, `+`, `-`, `@`, a tab or a carriage return.

      Pass amounts as numbers so that negative values aren't escaped. The writer also emits a byte order mark, without which accented names are garbled in Excel. Machine-read feeds use the plain writer.
    prompt: Let sellers download their customer questions as a CSV file
  - name: CI pipeline layout
    description: Stages, path filters and the single required check
    body: |
      ## Stages
      `.github/workflows/ci.yml` starts with a `changes` job that maps touched paths to packages using `ci/graph.yml`. Lint and type checks come next, then unit and integration tests, then image builds, then browser tests. A typical pull request takes eleven minutes; treat fifteen as a bug.

      ## Path filters
      - Anything under `libs/` runs every Python service.
      - Anything under `packages/` runs the storefront, the seller portal and the back office.
      - Lock files and the workflow itself run everything.
      - Documentation changes run only the link checker.

      A new service that is missing from the graph is silently never tested. That happened to `feeds` for three weeks.

      ## The required check
      Branch protection requires only `ci-ok`, a final job with `if: always()` that inspects the results of the others. Don't mark individual jobs as required or put a `paths:` filter on the workflow. A workflow that never starts leaves the pull request showing "Expected — Waiting for status to be reported" forever. Remember to add new jobs to the `needs` list.

      ## Runners
      Tests use our own autoscaled runners, which drop to zero overnight, so the first run of the morning waits about three minutes. A new push cancels the previous run on the same branch, except on `main`. The merge queue runs the complete suite whatever was touched.
    prompt: My docs-only PR can't merge, it's been on "Waiting for status to be reported" all day
  - name: Tests use real Postgres
    description: Feedback against mocking the database
    body: |
      Don't mock sessions or repositories, and don't substitute SQLite.

      **Why:** a fully mocked refund test passed while the real statement violated a constraint, and the bug reached customers. The tech lead said a test that can't fail on SQL proves very little here.

      **How to apply:** take the `db` fixture, which wraps each test in a transaction and rolls it back. Tests about locking need `committed_db` and two connections. Fake only things outside our network.
    prompt: Write unit tests for the wishlist repository with a mocked database session
  - name: Playwright waits
    description: No fixed sleeps in browser tests
    body: |
      Use role-based locators and retrying assertions, never `waitForTimeout`. Most flakes were clicks that landed before React attached handlers, so open pages with `gotoReady()`, which waits for `data-hydrated`. Traces are attached to failed runs.
    prompt: The add-to-basket Playwright test is flaky, the click sometimes does nothing
  - name: Test data factories
    body: |
      Build objects with the factories in `libs/testing/factories.py`, for example `OrderFactory(paid=True, sellers=2)`. Set only the fields the test cares about. Don't add shared SQL fixtures; the last one had 300 tests depending on its accidents.
  - name: Freezing time in tests
    description: Use the clock fixture, not freezegun
    body: |
      Call `clock.set(...)` and `clock.advance(days=3)`. Freezegun also patched the event loop's timer and hung async tests. Postgres `now()` isn't affected, so queries that depend on the current time should take it as a parameter.
    prompt: Test that a voucher stops working after its end date without actually waiting
  - name: Visual snapshot updates
    description: Baselines must come from the Linux container
    body: |
      Font rendering differs on macOS, so locally generated screenshots always fail in CI. Run `pnpm vrt:update`, which uses the pinned container. Look at each changed image before committing, and mask dates instead of loosening the threshold.
    prompt: regenerated the screenshots on my mac and CI still shows pixel diffs
  - name: Docker layer caching
    description: Install dependencies before copying source
    body: |
      Service images copy `pyproject.toml` and `uv.lock`, install with `--no-install-project`, and only then copy the code. The BuildKit cache lives in the registry and is written by `main` alone.

      Keep `ARG GIT_SHA` at the very end of the Dockerfile. When it moved to the top, every later layer was invalidated on each commit and builds went from 90 seconds to eight minutes. Also check `.dockerignore` if the context is large; `node_modules` has crept in twice.
    prompt: Image builds reinstall all the Python dependencies on every commit
  - name: Quarantining flaky tests
    body: |
      Mark with `@pytest.mark.quarantine(ticket=..., until=...)`. The test still runs but can't fail the build until that date, at most two weeks away. Automatic reruns are not allowed, since they concealed a real race in voucher redemption.
  - name: Parallel pytest databases
    description: Each xdist worker clones a template
    body: |
      `conftest.py` migrates `shop_template` once and clones it per worker. After switching branches, `UndefinedColumn` errors usually mean the template is stale; run `pytest --recreate-db`. Close any psql session on the template first or cloning fails.
  - name: Recorded carrier responses
    description: HTTP cassettes for third-party clients
    body: |
      Tests can't open outside connections. Carrier and tax clients replay cassettes from `tests/cassettes/`. Re-record one against the vendor sandbox with `--record-mode=rewrite`, then check the diff for account numbers; only headers are scrubbed automatically.
  - name: Preview environments
    description: A label gives a pull request its own namespace
    body: |
      Add the `preview` label and a bot comments with a URL about six minutes later. Each preview has its own small database with seed data, its own broker vhost and a prefixed search index on the staging cluster. Payments use the fake provider.

      They sleep after two idle hours and are deleted when the pull request closes. The limit is twelve at a time. Social login doesn't work there, because callback URLs must be registered individually; use the seeded accounts.
    prompt: How can the designer try my branch before it's merged?
  - name: Dependency update policy
    description: Weekly grouped updates with a waiting period
    body: |
      Renovate opens grouped pull requests on Mondays for releases at least seven days old. Development tool patches merge themselves when green. Majors and the payment SDK need a person. Security fixes skip the wait.
  - name: Load testing with k6
    body: |
      Scenarios are in `perf/k6/` and target the `perf` environment only. Use `sale-peak.js` for a realistic mix: 80% browsing, 17% search, 3% purchases. Randomise products, or you are only measuring the cache.

      Use the constant arrival rate executor; with a fixed number of virtual users the load drops as the system slows and the results flatter us. Start the environment with `make perf-up`, allow ten minutes for warming, and shut it down when finished.
  - name: Bug fixes start with a failing test
    description: Feedback on proving a regression is covered
    body: |
      Reproduce first, then fix.

      **Why:** I once shipped a regression test that also passed without the patch.

      **How to apply:** run the new test on unchanged code, confirm it fails for the reported reason, and quote that failure in the description.
  - name: Local development setup
    description: Containers for infrastructure, processes on the host
    body: |
      `make up` starts Postgres, Redis, RabbitMQ, OpenSearch and Mailpit in Compose. `make seed` creates 20 shops and 2,000 products, and `make dev` runs the services and Vite on the host with reloading. Copy `.env.example` to `.env` first.

      Give Docker at least 6 GB, or OpenSearch exits with code 137 and no useful message. Postgres is published on 5433 to avoid clashing with a system install. `make reset` removes the volumes and everything in them.
    prompt: opensearch container exits with 137 right after make up
  - name: Deploying and rolling back
    description: GitOps flow with a canary, and what a rollback does not undo
    body: |
      ## Normal path
      Merging to `main` builds images tagged with the commit and updates `deploy/staging/`. Once smoke tests pass, a bot opens a promotion pull request against `deploy/prod/`. Argo CD applies whatever is merged there. We never use the `latest` tag.

      ## Canary
      - The gateway, checkout and storefront take 5% of traffic for ten minutes, then 25%, then all of it.
      - The rollout aborts if the 5xx rate passes 1% or p95 latency is half again above the stable version.
      - At night there are too few requests to judge, so it pauses as inconclusive until someone promotes it.
      - Workers have no canary and switch over at once.

      ## Rolling back
      Run `shopctl release revert <service>`. It reverts the promotion commit and triggers a sync, which takes about two minutes. `kubectl rollout undo` appears to work, but self-heal puts the bad version back within three minutes. The same goes for any `kubectl edit`.

      A revert doesn't undo migrations, messages already published or flag changes. If the release introduced a new task type, drain it first or the old workers will reject it as unregistered.

      ## Afterwards
      Revert the offending change on `main` too, otherwise the next person's promotion ships it again. Leave a line in the releases channel saying which version is live and why. Promotions after 15:00 on Fridays need the on-call engineer's agreement.
    prompt: |
      The checkout release from twenty minutes ago is throwing errors. I ran `kubectl rollout undo` and things recovered, but a few minutes later the broken version was back. I've done it twice now with the same result. Nobody else is deploying. How do I make the rollback stick?
  - name: 502s during pod shutdown
    description: A preStop pause lets the ingress catch up
    body: |
      Every rollout used to produce a few dozen 502s. Kubernetes sends SIGTERM and removes the endpoint at the same time, so uvicorn had stopped listening while the ingress was still sending it traffic.

      The base chart now has a ten-second `preStop` sleep and `terminationGracePeriodSeconds: 45`. The container command must be in exec form, or the shell swallows the signal and requests in flight are killed at the deadline. Services with their own chart need to copy both settings.
    prompt: We get a short burst of 502s every time pods are replaced
  - name: Liveness probes check nothing external
    description: A database blip once restarted every pod
    body: |
      `/livez` only proves the process responds. `/readyz` reports whether startup has finished. Neither may query Postgres or Redis: a 20-second failover once restarted the entire fleet and became a ten-minute outage.
    prompt: Add a database connectivity check to the liveness probe
  - name: No CPU limits
    body: |
      Set CPU requests but no CPU limit; throttling was adding 300 ms to storefront p99 on half-idle nodes. Memory limit equals memory request. Size both from a week of usage on the capacity dashboard.
  - name: Secrets come from the vault
    description: External Secrets syncs them, pods need a restart
    body: |
      Add the value in the secret manager, then reference it under `externalSecrets` in the service's values file. Sync takes up to five minutes. Environment variables are read at startup, so rotation also needs `shopctl restart <service>`.
    prompt: I rotated the carrier credential but the shipping pods still use the old one
  - name: Workers scale on queue depth
    description: KEDA settings and the connection ceiling
    body: |
      CPU was a poor signal for workers that mostly wait on the network, so KEDA scales them on ready messages, aiming at 200 per pod. `critical` never goes below two replicas and `bulk` may go to zero. Scale-down waits ten minutes.

      `maxReplicaCount` is set by database capacity, not by cost. Each pod opens eight connections, and going to 60 pods during an import starved the web tier. Redo the sum in `deploy/CAPACITY.md` before raising it.
    prompt: Raise the maximum number of worker replicas so the backlog clears faster
  - name: Network policies deny by default
    description: New service calls need an explicit rule
    body: |
      A connection timeout between two healthy pods is usually a missing policy. Add the caller to `allowFrom` in the callee's values file. Outside hosts go in the egress proxy's allowlist. Previews don't enforce either.
    prompt: |
      I added a call from feeds to the catalog service. In staging it fails with `httpx.ConnectTimeout` every time. Both pods are healthy and the name resolves. The same code worked in my preview. What am I missing?
  - name: Slow DNS from ndots
    body: |
      With the default `ndots:5`, each external lookup first tried every cluster search domain, overloading CoreDNS and causing `Temporary failure in name resolution`. The base chart sets `ndots: 2`. Write internal hosts in full.
  - name: Spot nodes
    description: Only interruptible work tolerates the spot taint
    body: |
      Bulk workers, previews and CI run on spot capacity, which can vanish with two minutes' warning. Checkout, payments, the broker and the payout job stay on the on-demand pool. Opt in with `spot: true`.
  - name: CDN caching of pages
    description: Anonymous HTML is shared, so it must contain nothing personal
    body: |
      Product and category pages are cached at the edge for five minutes with `stale-while-revalidate`. The key is the path, an allowlist of query parameters, the country and the currency. Names, basket counts and wishlist hearts are fetched by the browser afterwards, and must never be rendered into that HTML.

      Responses carry surrogate keys, so `shopctl cdn purge product:<id>` clears every language at once. A response with `Set-Cookie` isn't cached at all. Avoid purging everything; the origin can't take the full load.
    prompt: Render "Hello, first name" on the server in the product page header
  - name: Certificate renewal
    body: |
      Certificates renew 30 days before expiry using DNS-01, because the CDN intercepts HTTP challenges. If the 14-day alert fires, start with `kubectl describe challenge`. Experiment against the staging issuer to avoid rate limits.
  - name: Metric label cardinality
    description: No ids or raw paths as Prometheus labels
    body: |
      Labels must come from a small fixed set. Adding `seller_id` to one histogram created 1.4 million series and took Prometheus down. Use route templates instead of URLs, and answer per-shop questions from logs or the warehouse.
    prompt: I want a Grafana graph of response times for each individual merchant
  - name: Terraform is applied by CI
    body: |
      Pull requests touching `infra/` get a plan as a comment, and merging applies it. Don't apply from a laptop. When renaming resources add a `moved` block, and stop if the plan says `must be replaced` for anything holding data.
  - name: Black Friday preparation
    description: Checklist and lessons from last November
    body: |
      ## What happened last time
      Traffic reached eleven times a normal evening, within four minutes of the newsletter going out. Autoscaling worked, but new nodes took six minutes to arrive, so the first wave saw errors. The tax vendor then throttled us at 50 requests a second, a limit nobody knew about.

      ## Two weeks before
      - Rehearse at fifteen times normal load.
      - Ask the payment, tax and carrier vendors to raise quotas, and get the numbers in writing.
      - Confirm the cloud account's instance quota.
      - Finish or pause every long-running data job.

      ## The day before
      - Merge the `peak` overlay, which triples minimum replicas and adds a second read replica.
      - Warm the edge cache with the campaign pages.
      - Have marketing spread the newsletter over 90 minutes.

      The change freeze runs from Wednesday noon until Tuesday morning. Only incident fixes go out, with two approvals.

      ## Shedding load
      Switch things off in this sequence: recommendations, live viewer counts, review photos, autocomplete. Each has a `shed.*` switch. The last resort is the waiting room, which admits new visitors at a fixed rate and never removes anyone already paying.

      ## Afterwards
      Remove the overlay. We forgot for nineteen days and it was the largest item on December's bill. Keep the extra support capacity until mid-January, when the returns arrive, and write down the peak figures for next year's rehearsal.
    prompt: If the site is overloaded during the big November sale, which features do we turn off first?
  - name: What pages the on-call engineer
    description: Only customer-visible symptoms wake someone
    body: |
      Pages are for checkout success rate, storefront availability and no orders for ten minutes. Everything else creates a ticket. Each rule in `deploy/alerts/` needs `runbook_url` and `team`, or the lint step rejects it.
  - name: Service code layout
    description: Routes, use cases and repositories, and who commits
    body: |
      ## Layers
      Each Python service has the same four directories:

      - `api/` holds FastAPI routers and request models. It translates HTTP and contains no business rules.
      - `usecases/` has one function per action, named with a verb.
      - `domain/` is plain dataclasses and calculations, with no I/O.
      - `adapters/` has repositories and clients for other systems.

      Imports only point inward, and `lint-imports` checks that. One service never imports another or reads its tables; call its API or listen for its events.

      ## Transactions
      The use case owns the transaction through `async with uow:`. Repositories may flush but never commit. We used to commit in a dependency's teardown, which ran after the response had gone, so clients saw 201 for rows that then failed a constraint.

      ## Shared code
      `libs/shopcore` is for things with no business meaning that at least three services need. Copying twenty lines is better than coupling two release schedules.

      ## Starting something new
      Prefer a module in an existing service. A separate one needs a different scaling profile or a different owner, and a short decision record. If it qualifies, `make new-service name=<x>` generates the skeleton, chart, dashboard and ownership entry.

      `services/backoffice` predates all of this and is a Django application with fat models. Follow its own style when working there instead of converting it piece by piece.
    prompt: Should session.commit() go in the repository or in the route handler?
  - name: API error format
    description: Problem JSON with a stable code
    body: |
      Raise a `ShopError` subclass, not `HTTPException`. The handler renders `application/problem+json` with `code`, `detail` and `request_id`. Clients branch on `code` and translate it themselves, so codes are permanent and `detail` is never shown to shoppers.
  - name: Cursor pagination
    description: List endpoints use keysets instead of offsets
    body: |
      Use `paginate(query, order_by=(created_at, id))`, which returns `items` and an opaque `next_cursor`. The id tiebreaker matters: imported rows share timestamps and were being skipped. The default limit is 50, maximum 200, with no total count.
    prompt: Add pagination to the list returns endpoint
  - name: Blocking calls in async handlers
    description: One synchronous SDK stalled every request on the pod
    body: |
      Latency rose on all checkout routes together, even `/livez`, while CPU stayed low. The address lookup SDK uses `requests` internally and was being called from an `async def`, which held the event loop for up to two seconds at a time.

      Wrap such libraries with `await anyio.to_thread.run_sync(...)`. The `event_loop_lag_seconds` metric gives it away, and `PYTHONASYNCIODEBUG=1` names the slow callback locally. The storage client and the spreadsheet parser are synchronous as well.
    prompt: |
      Something odd is happening in the shipping service. Every few minutes all endpoints on one pod freeze for a second or two, even trivial ones. CPU and database timings look normal. It began when we called the new customs vendor's SDK from an async handler. Any idea where to look?
  - name: Outgoing HTTP clients
    body: |
      Get clients from `shopcore.http.client(name)`, created once at startup. They have a one-second connect and five-second read timeout, and propagate trace headers. Creating an `httpx.AsyncClient` per request exhausted ephemeral ports in July.
  - name: Settings are typed
    description: No direct reads of os.environ
    body: |
      Add configuration to the service's `Settings` class and to `.env.example`. Required values get no default, so a missing one fails at startup. `bool(os.getenv(...))` treated the string "false" as true and once enabled maintenance mode.
  - name: Python dependencies use uv
    description: One workspace and one lock file
    body: |
      Run `uv add --package <service> <dependency>` from the repository root and commit `uv.lock`. Don't use pip or add requirements files. On a lock conflict, take the version from `main` and run `uv lock` again.
    prompt: add phonenumbers as a dependency of the notify service
  - name: PATCH and missing fields
    description: Distinguish null from not sent
    body: |
      Apply partial updates with `model_dump(exclude_unset=True)`. A plain dump fills in `None` for omitted fields, which wiped shop biographies whenever the mobile client changed only the logo. `exclude_none` is also wrong, because then nothing can be cleared.
    prompt: |
      Got a complaint from a seller about the new returns settings form. They changed only the contact phone and their policy text vanished. The network tab shows the PATCH contained just that one field. In the database the other columns are now null. Can you fix the endpoint?
  - name: Public API versioning
    description: Partners get twelve months' notice of breaking changes
    body: |
      `/partner/v1` is used by sellers' stock systems, many of which haven't been touched in years. Adding fields is safe. Tightening validation, changing a default and even adding a status value have all broken somebody, so treat those as breaking.

      Retiring anything takes `Deprecation` and `Sunset` headers, a changelog entry and twelve months. `make api-diff` compares the schema with the last release. Routes under `/api/` serve only our own front ends and need to stay compatible for just a week.
  - name: Following a request across services
    body: |
      The `X-Request-Id` response header is the OpenTelemetry trace id. Paste it into the trace viewer or filter logs by `trace_id`; it carries through tasks and events. We keep every failed trace and 5% of the rest.
  - name: Feature flags
    description: Every flag has an owner and an expiry
    body: |
      Declare flags in `flags/flags.yml` with `owner`, `expires` and a default that is safe when the flag service is down. Evaluate on the server and pass results to the page in the bootstrap data; checking in the browser made the old interface flash first.

      Percentage rollouts hash the visitor id, or the shop id for seller features, so colleagues see the same thing. Remove the flag and the dead branch within a month of reaching 100%. Never reuse a name.
    prompt: Roll the new seller dashboard out to 10% of shops first
  - name: Cache stampede on the navigation menu
    description: Use the single-flight cache helper
    body: |
      When the menu's key expired, 200 requests rebuilt it simultaneously and saturated the replica. `@cached(ttl=..., stale=...)` lets one caller refresh while others get the old value, and jitters expiry. Raise its `version` when the stored shape changes.
  - name: Do not swallow exceptions
    body: |
      No `except Exception` that logs and returns a default.

      **Why:** one such fallback quoted zero postage for two days unnoticed.

      **How to apply:** catch the specific error you can handle and let the rest reach the error tracker.
  - name: Partner rate limits
    body: |
      Each shop gets ten requests a second with a burst of 100, shared across its keys. Excess receives 429 with `Retry-After`. Before granting an override, point them to `POST /offers/batch`, which updates 500 offers in one call.
  - name: Legacy PHP shop identifiers
    description: Imported rows have gaps that newer code must allow for
    body: |
      Orders from before the replatforming have `legacy_id` set and `source = 'v1'`. They have no payment row, no per-line tax and sometimes no shipping address, since collection in person used to be allowed. Code that walks a customer's whole history has to cope with all three.

      They can't be refunded through the application; finance does it manually. Old `/item.php?id=` links still bring in real traffic and are resolved by `gateway/legacy.py`, so leave that route in place.
  - name: Promotion stacking rules
    description: The sequence in which discounts apply and who pays for them
    body: |
      ## Sequence
      `services/pricing/engine.py` applies reductions in a fixed sequence, each on the result of the one before:

      - The seller's sale price.
      - Automatic multi-buy offers, where the cheapest qualifying unit is the free one.
      - One seller voucher per shop.
      - One platform voucher per basket.
      - Shipping promotions.

      Two automatic offers never combine on a line; the engine tries each and keeps whichever is better for the shopper. A line can reach zero but not go below it, and unused voucher value is lost.

      ## Funding
      Every adjustment records `funded_by`. Seller-funded discounts reduce the seller's earnings and our commission base. Platform-funded ones don't: the seller is paid as if the buyer had paid in full, and the difference is booked to marketing. A campaign created with the wrong value underpaid 340 shops in April, so the field has no default now.

      ## Exclusions
      Books in fixed-price countries, gift cards and charity listings can't be discounted, and don't count towards a minimum spend. The response lists them under `excluded_lines` so the basket can explain why.

      ## Changing the engine
      It is a pure function of basket, rules and time. Add a case to `pricing/tests/golden/` for each new rule type, and run `shopctl pricing shadow --days 7` to compare totals on real past baskets. Any difference you can't explain blocks the release.
    prompt: Can a shopper combine a seller's voucher with a site-wide code and a 3-for-2 offer?
  - name: Voucher redemption race
    description: Usage limits are enforced by the database
    body: |
      A code limited to 100 uses was redeemed 137 times because we counted and then inserted. `claim_voucher()` now increments with `WHERE used < max_uses`, and a unique index covers once-per-customer codes. Failed payments release the claim.
    prompt: |
      Marketing gave an influencer a code capped at 500 uses. The report this morning shows 541 orders with it. Nearly all the extra ones came within the same few seconds after the post went up. Find out how the limit was exceeded and make sure it can't happen again.
  - name: VAT calculation
    description: Gross prices stay fixed and tax is derived per line
    body: |
      Sellers enter prices including VAT. The shopper pays the same gross amount in every EU country, and we derive the tax from the destination's rate, rounding half up on each line and then summing. Rounding on the total disagreed with the invoices by a cent.

      Postage takes the rate of the goods, split in proportion when rates are mixed. The Canary Islands are outside the VAT area although the country code is ES, so always resolve through `tax_territory(address)`.
    prompt: Why is Spanish VAT being charged on deliveries to the Canary Islands?
  - name: Invoice numbers have no gaps
    description: A counter row instead of a sequence
    body: |
      Numbering must be consecutive per issuer and year. Sequences skip on rollback, so `next_invoice_number()` locks a row in `invoice_counters`. Issued invoices never change; correct them with a credit note and a new invoice.
    prompt: Let support edit the billing address on an invoice that was already issued
  - name: Was-prices use the 30-day low
    body: |
      The struck-through price must be the lowest charged in the 30 days before the reduction, taken from `price_history` by `reference_price()`. Sellers can't type their own. Listings with no history show no percentage badge.
  - name: Business buyers and reverse charge
    description: VAT ids are verified asynchronously when the registry is down
    body: |
      A valid VAT id from another member state makes the sale zero-rated, with the reverse charge wording on the invoice. Save the consultation number. If the registry is unavailable, charge tax and refund it once verification succeeds.

      ## Conditions
      All of these must hold, and `is_reverse_charge()` checks them for each seller separately:

      - The seller is VAT registered.
      - The goods physically cross a border between member states.
      - The buyer's number was issued outside the country of dispatch.

      One basket can therefore mix taxed and untaxed parts. A domestic business purchase is taxed normally and merely shows the number on the paperwork.

      ## Validation
      Strip spaces and dots and check the format locally before calling out. Greek numbers begin with `EL` although the country code is `GR`, which rejected every Greek company for our first month. A positive answer is cached for 24 hours. `MS_UNAVAILABLE` means that one country's registry is offline, as several are each night, and must not be treated as invalid. `recheck_vat_ids` tries hourly for three days.

      ## Display
      Signed-in business accounts see net prices with "excl. VAT" beside them, swapped in by the browser. Price filters still work on gross amounts, a known annoyance that nobody has prioritised.

      ## After the purchase
      Buyers often ask to add their number later. Support may do that within the same calendar month, which cancels the paperwork and issues it afresh. After that the seller may have filed a return, so the buyer has to reclaim the tax themselves.
  - name: Definition of GMV
    description: The figure finance and dashboards agree on
    body: |
      GMV is goods value after seller discounts, excluding VAT, postage and gift card sales, dated by `paid_at` in Berlin time. Cancellations are removed; refunds are reported separately and not subtracted. Staff test purchases are filtered by `is_internal`.

      Query `marts.fct_sales` in the warehouse instead of summing `orders.total_minor`, which comes out about a quarter higher. Two versions of this number once appeared in the same board pack, and finance now wants to approve any new revenue chart.
    prompt: Write a query for last month's GMV by country
  - name: Analytics event names
    body: |
      Events are `object_action` in the past tense, such as `filter_applied`, and must be declared in `analytics/plan.yml` before `track()` will compile. Purchases are sent from the server, because blockers hide about a fifth of browser events.
  - name: Experiments log exposure when seen
    description: Assignment alone does not count
    body: |
      Call `useExposure(name)` where the variant becomes visible, in both arms. Logging at assignment diluted results with people who never scrolled that far. Run for two full weeks, and discard any test whose sample ratio check fails.

      Write the primary metric and the smallest effect worth having into `experiments/<name>.yml` before launch. The unit is the visitor, not the page view. Prices are never varied between groups, and only one test at a time may touch the payment step.
  - name: Small pull requests
    description: Feedback on mixing refactors with behaviour changes
    body: |
      Keep a pull request to one purpose and roughly 400 changed lines, not counting generated files.

      **Why:** I tidied imports and renamed helpers across thirty files while fixing a postage bug. The reviewer couldn't find the actual fix, and it couldn't be reverted alone.

      **How to apply:** land preparatory refactoring first as its own change. If I notice something else worth cleaning, mention it in the description and leave it. Stacked branches are welcome.
  - name: Commit and branch naming
    description: Squash merges take the pull request title
    body: |
      Titles look like `checkout: reject expired quotes (SHOP-1482)`, with the area first and an imperative verb. Branches are `shop-1482-short-topic`. We squash, so the title becomes the commit and the release note. No emoji or `feat:` prefixes.
  - name: Ask before writing to production
    description: Feedback after an unannounced data fix
    body: |
      Read-only queries on the replica are fine. Anything that changes production data needs an explicit yes for that specific statement.

      **Why:** approval to repair one order was once taken as approval for 212 similar ones, some of which support had already refunded by hand.

      **How to apply:** show the SELECT, the row count and a few samples, then the exact change and how to undo it. Scripts default to a dry run and need `--apply`.
  - name: Decision records
    body: |
      Choices that are hard to reverse get a page in `docs/adr/`, numbered, with context, options and consequences. Accepted records aren't rewritten; add a new one that supersedes the old. Comments stay open for three working days.
  - name: Referral credit
    description: Granted only after the friend's return window closes
    body: |
      The referrer gets 10 EUR once the friend's first order of 30 EUR or more can no longer be returned. A shared card fingerprint or delivery address voids it. The cap is twenty rewards a year.
  - name: Incident write-ups
    description: Blameless, within five working days
    body: |
      Copy `docs/incidents/TEMPLATE.md`. Give the timeline in UTC, state impact as failed orders and money, and refer to roles instead of people. Limit follow-ups to five, each with an owner and a ticket.
    prompt: Draft the postmortem for Tuesday's outage
unrelated:
  - Implement constant folding for binary expressions in the compiler's SSA pass
  - The lexer emits the wrong token for a nested block comment
  - Make the mine cart keep its momentum when it goes round a curved rail
  - Design a fourth order Butterworth low-pass filter for the synth voice
  - The mesh renders inside out after I switch the index buffer to 16 bits
  - Pick a Vulkan queue family that supports both compute and transfer
  - Tune the LQR gains so the cart and pole stays balanced on the real rig
  - Add a branch delay slot to the MIPS emulator's pipeline
  - Shuffle the discard pile back into the stock when the solitaire player runs out of cards
  - The quadcopter drifts in yaw when the magnetometer is near the motors
  - Port this Fortran heat equation solver to Julia and keep the boundary conditions
  - write an A* pathfinder for a hex grid
  - There's an audible click when the sampler loops back to its start point
  - Vectorise the Lennard-Jones force loop with AVX2
  - Add inverse kinematics for the six-axis arm with joint limits
  - My STM32 hard faults as soon as the DMA interrupt fires
  - Parse FASTQ reads and trim adapters with a sliding quality window
  - Implement shadow acne correction in the ray tracer
  - Write a Verilog testbench for the UART receiver
  - Training loss goes to NaN after 300 steps with mixed precision
  - Add Hindley-Milner inference for let bindings to the toy language
  - convert these MIDI files to piano roll arrays
  - Reproject the glacier rasters to polar stereographic
  - The chess engine misses en passant captures in perft at depth five
  - Calibrate the stereo cameras from checkerboard photos
  - Implement a buddy allocator for the hobby kernel
  - Fit a light curve to the exoplanet transit observations
  - Add coyote time and variable jump height to the platformer controller
  - Generate G-code for a spiral pocket with a 3 mm end mill
  - Decode the Manchester signal from the weather station's radio
  - |
    Our rover's ROS 2 node loses localisation in long corridors. The lidar scans look fine in RViz, but the particle cloud spreads along the hallway. Wheel odometry slips on the polished floor. Could you fuse the IMU to help?
  - |
    I'm writing a reverb plugin in C++. When the input goes silent the tail decays and then the processor load jumps tenfold. I suspect denormals in the feedback network. Show me how to flush them on both x86 and ARM.
  - |
    The finite element solver stops converging once I refine the mesh near the crack tip. The residual stalls around 1e-3 with conjugate gradients. The stiffness matrix should be symmetric positive definite. Which preconditioner would you try?
  - |
    In our Godot game the enemies jitter on slopes. It only happens on 144 Hz monitors. Movement is in the physics step and the camera follows every frame. Can you smooth it out?
  - Prove in Lean that reversing a list twice gives the original list
  - Rename this variable to something clearer
  - Explain what this function does
  - fix the typo on line 42
  - Add a docstring here
  - Turn this loop into a list comprehension
  - What does this regex match?
  - Split this long function into two
  - remove the unused imports in this file
  - Can you make that shorter?
  - Sort these lines alphabetically
  - Invert the condition and return early
  - What's the time complexity of this snippet?
  - undo your last edit
  - Show me where this constant is defined
  - Replace the nested ternary with if and else
  - Summarise what you have done so far
  - Fix the indentation in the selected block
  - carry on
  - What's the difference between a shallow copy and a deep copy?
  - Inline this helper, it's only called once
  - How many lines are in this file?
  - Rewrite this recursion iteratively
  - Delete the commented-out code above
  - Give me two other ways to write this expression
  - Thanks, that looks right
  - What can I cook with lentils, spinach and half a lemon?
  - Plan a three-day walking trip in the mountains for early June
  - Why is the sky red at sunset?
  - Write a limerick about a forgetful heron
  - How often should I water a fiddle leaf fig?
  - Suggest some stretches for a stiff neck
  - What led to the collapse of the Bronze Age civilisations?
  - explain the offside rule to me
  - Help me write a toast for my sister's fortieth birthday
  - Is the cello hard to learn as an adult?
