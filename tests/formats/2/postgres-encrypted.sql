SELECT pg_catalog.set_config('search_path', '', false);
CREATE TABLE public.agent_runtime_assistants (
    tenant text NOT NULL,
    id text NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE public.agent_runtime_audit (
    seq bigint NOT NULL,
    id bytea NOT NULL,
    at double precision NOT NULL,
    action text NOT NULL,
    thread_id text,
    tenant text,
    content bytea NOT NULL
);
CREATE SEQUENCE public.agent_runtime_audit_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.agent_runtime_audit_seq_seq OWNED BY public.agent_runtime_audit.seq;
CREATE TABLE public.agent_runtime_calls (
    seq bigint NOT NULL,
    thread bigint NOT NULL,
    scope bytea NOT NULL,
    id bytea NOT NULL,
    turn integer NOT NULL,
    step integer NOT NULL,
    tool text NOT NULL,
    status text NOT NULL,
    attempts integer NOT NULL,
    started_at double precision,
    finished_at double precision,
    request bytea NOT NULL,
    result bytea,
    progress bytea
);
CREATE SEQUENCE public.agent_runtime_calls_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.agent_runtime_calls_seq_seq OWNED BY public.agent_runtime_calls.seq;
CREATE TABLE public.agent_runtime_checkpoints (
    seq bigint NOT NULL,
    thread bigint NOT NULL,
    ns text NOT NULL,
    checkpoint_id bytea NOT NULL,
    parent_id bytea,
    turn integer,
    data bytea NOT NULL
);
CREATE SEQUENCE public.agent_runtime_checkpoints_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.agent_runtime_checkpoints_seq_seq OWNED BY public.agent_runtime_checkpoints.seq;
CREATE TABLE public.agent_runtime_chunks (
    seq bigint NOT NULL,
    thread_id text NOT NULL,
    submission text,
    batch text NOT NULL,
    at double precision NOT NULL,
    data bytea NOT NULL
);
CREATE SEQUENCE public.agent_runtime_chunks_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.agent_runtime_chunks_seq_seq OWNED BY public.agent_runtime_chunks.seq;
CREATE TABLE public.agent_runtime_encryption (
    proof bytea NOT NULL
);
CREATE TABLE public.agent_runtime_enqueued (
    seq bigint NOT NULL,
    thread bigint NOT NULL,
    interrupts boolean NOT NULL,
    role text,
    request_id text,
    fingerprint bytea NOT NULL,
    input bytea NOT NULL,
    variables bytea,
    due_at double precision,
    trace text,
    actors bytea
);
CREATE SEQUENCE public.agent_runtime_enqueued_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.agent_runtime_enqueued_seq_seq OWNED BY public.agent_runtime_enqueued.seq;
CREATE TABLE public.agent_runtime_events (
    thread bigint NOT NULL,
    number integer NOT NULL,
    turn integer NOT NULL,
    status text NOT NULL,
    at double precision,
    call bytea,
    attempt integer,
    reason bytea
);
CREATE TABLE public.agent_runtime_format (
    version integer NOT NULL
);
CREATE TABLE public.agent_runtime_gates (
    seq bigint NOT NULL,
    thread bigint NOT NULL,
    id bytea NOT NULL,
    kind text NOT NULL,
    open boolean NOT NULL,
    request bytea NOT NULL,
    decision bytea,
    decided_at double precision,
    scope bytea,
    asked_at double precision,
    escalates_at double precision
);
CREATE SEQUENCE public.agent_runtime_gates_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.agent_runtime_gates_seq_seq OWNED BY public.agent_runtime_gates.seq;
CREATE TABLE public.agent_runtime_labels (
    thread bigint NOT NULL,
    digest bytea NOT NULL
);
CREATE TABLE public.agent_runtime_limit_buckets (
    id bytea NOT NULL,
    total bytea NOT NULL,
    ends_at double precision NOT NULL
);
CREATE TABLE public.agent_runtime_limit_uses (
    bucket bytea NOT NULL,
    call bytea NOT NULL,
    amount bytea NOT NULL,
    ends_at double precision NOT NULL
);
CREATE TABLE public.agent_runtime_notices (
    seq bigint NOT NULL,
    thread bigint NOT NULL,
    id text NOT NULL,
    recipient bytea NOT NULL,
    content bytea NOT NULL,
    created_at double precision NOT NULL,
    due_at double precision NOT NULL,
    attempts integer NOT NULL,
    error bytea
);
CREATE SEQUENCE public.agent_runtime_notices_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.agent_runtime_notices_seq_seq OWNED BY public.agent_runtime_notices.seq;
CREATE TABLE public.agent_runtime_pieces (
    thread bigint NOT NULL,
    digest bytea NOT NULL,
    base bytea,
    data bytea NOT NULL
);
CREATE TABLE public.agent_runtime_recordings (
    thread bigint NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE public.agent_runtime_runs (
    thread bigint NOT NULL,
    name text NOT NULL,
    status text NOT NULL,
    parent_id text,
    replay_of text,
    role text NOT NULL,
    turn integer NOT NULL,
    applied_turn integer NOT NULL,
    token text NOT NULL,
    owner text NOT NULL,
    lease_seconds double precision NOT NULL,
    cancelled boolean NOT NULL,
    submitted boolean NOT NULL,
    crashes integer NOT NULL,
    input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    model_calls integer NOT NULL,
    created_at double precision NOT NULL,
    updated_at double precision NOT NULL,
    trace text,
    reason bytea,
    result bytea,
    cached_tokens bigint DEFAULT '0'::bigint NOT NULL,
    cache_write_tokens bigint DEFAULT '0'::bigint NOT NULL,
    reasoning_tokens bigint DEFAULT '0'::bigint NOT NULL,
    wake_at double precision,
    cost bigint DEFAULT '0'::bigint NOT NULL,
    priced_calls integer DEFAULT 0 NOT NULL,
    earlier_tokens bigint DEFAULT '0'::bigint NOT NULL,
    earlier_cost bigint,
    tenant text,
    labels bytea,
    is_indexed boolean DEFAULT false NOT NULL
);
CREATE TABLE public.agent_runtime_schedules (
    app text NOT NULL,
    tenant text NOT NULL,
    name text NOT NULL,
    cron text NOT NULL,
    timezone text NOT NULL,
    request bytea NOT NULL,
    due_at double precision NOT NULL,
    last_at double precision,
    last_thread_id text,
    skipped bytea
);
CREATE TABLE public.agent_runtime_signals (
    seq bigint NOT NULL,
    thread bigint NOT NULL,
    id bytea NOT NULL,
    name bytea NOT NULL,
    content bytea NOT NULL,
    sent_at double precision NOT NULL,
    taken_by bytea,
    taken_at double precision
);
CREATE SEQUENCE public.agent_runtime_signals_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.agent_runtime_signals_seq_seq OWNED BY public.agent_runtime_signals.seq;
CREATE TABLE public.agent_runtime_submissions (
    seq bigint NOT NULL,
    thread bigint NOT NULL,
    id text NOT NULL,
    settings bytea NOT NULL,
    turn integer,
    after_event integer NOT NULL,
    start bytea,
    created_at double precision NOT NULL
);
CREATE SEQUENCE public.agent_runtime_submissions_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.agent_runtime_submissions_seq_seq OWNED BY public.agent_runtime_submissions.seq;
CREATE TABLE public.agent_runtime_thread_details (
    thread bigint NOT NULL,
    tenant text,
    metadata bytea NOT NULL,
    settings bytea,
    is_edited boolean NOT NULL,
    is_temporary boolean NOT NULL,
    keep_seconds double precision,
    created_at double precision NOT NULL,
    updated_at double precision NOT NULL
);
CREATE TABLE public.agent_runtime_threads (
    key bigint NOT NULL,
    thread_id text NOT NULL,
    revision integer DEFAULT 0 NOT NULL,
    origin text
);
CREATE SEQUENCE public.agent_runtime_threads_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.agent_runtime_threads_key_seq OWNED BY public.agent_runtime_threads.key;
CREATE TABLE public.agent_runtime_turns (
    thread bigint NOT NULL,
    turn integer NOT NULL,
    role text NOT NULL,
    request_id text,
    fingerprint bytea NOT NULL,
    input bytea NOT NULL,
    variables bytea NOT NULL,
    due_at double precision,
    actors bytea
);
CREATE TABLE public.agent_runtime_words (
    rowid bigint NOT NULL,
    words tsvector NOT NULL
);
CREATE TABLE public.agent_runtime_writes (
    seq bigint NOT NULL,
    thread bigint NOT NULL,
    ns text NOT NULL,
    checkpoint_id bytea NOT NULL,
    data bytea NOT NULL
);
CREATE SEQUENCE public.agent_runtime_writes_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.agent_runtime_writes_seq_seq OWNED BY public.agent_runtime_writes.seq;
ALTER TABLE ONLY public.agent_runtime_audit ALTER COLUMN seq SET DEFAULT nextval('public.agent_runtime_audit_seq_seq'::regclass);
ALTER TABLE ONLY public.agent_runtime_calls ALTER COLUMN seq SET DEFAULT nextval('public.agent_runtime_calls_seq_seq'::regclass);
ALTER TABLE ONLY public.agent_runtime_checkpoints ALTER COLUMN seq SET DEFAULT nextval('public.agent_runtime_checkpoints_seq_seq'::regclass);
ALTER TABLE ONLY public.agent_runtime_chunks ALTER COLUMN seq SET DEFAULT nextval('public.agent_runtime_chunks_seq_seq'::regclass);
ALTER TABLE ONLY public.agent_runtime_enqueued ALTER COLUMN seq SET DEFAULT nextval('public.agent_runtime_enqueued_seq_seq'::regclass);
ALTER TABLE ONLY public.agent_runtime_gates ALTER COLUMN seq SET DEFAULT nextval('public.agent_runtime_gates_seq_seq'::regclass);
ALTER TABLE ONLY public.agent_runtime_notices ALTER COLUMN seq SET DEFAULT nextval('public.agent_runtime_notices_seq_seq'::regclass);
ALTER TABLE ONLY public.agent_runtime_signals ALTER COLUMN seq SET DEFAULT nextval('public.agent_runtime_signals_seq_seq'::regclass);
ALTER TABLE ONLY public.agent_runtime_submissions ALTER COLUMN seq SET DEFAULT nextval('public.agent_runtime_submissions_seq_seq'::regclass);
ALTER TABLE ONLY public.agent_runtime_threads ALTER COLUMN key SET DEFAULT nextval('public.agent_runtime_threads_key_seq'::regclass);
ALTER TABLE ONLY public.agent_runtime_writes ALTER COLUMN seq SET DEFAULT nextval('public.agent_runtime_writes_seq_seq'::regclass);
INSERT INTO public.agent_runtime_audit VALUES (1, '\x78578547c4526e4dd68426bf0a0f8bee63', 1798706113.782176, 'start', 'completed', NULL, '\x12a3bf906c90ed198bbbe934377a367398c58995e8193dac69ebb4318f127c72736552a37f2ad4d6b7efdb3a9671fa699ffd85dd22842ea3d3cba09ddf9a85b433bf74841a7a9896d88ae7683f');
INSERT INTO public.agent_runtime_audit VALUES (2, '\x786798076c300643c4b905769aae46a051', 1798706113.855167, 'start', 'completed', NULL, '\xa319ed11aba13f158b949434d963f339e4776b38d9f602cb6bf9b087a2c476bd21d36d207c4210d63a30a59badf223535c488a1721eab06787c79e6a52c7bb0f53cef95499007cc3fce661c9c7');
INSERT INTO public.agent_runtime_audit VALUES (3, '\x78feb70f51bff443279a231885781d41da', 1798706113.892566, 'start', 'waiting', NULL, '\xf84c79f22644d950a5d288e1c20b93aa38c3b1d1353083939422bb3ad0273fa486c9712aa3977651c44a6652a3236ebcedc966f1da994b43552181c4c14f5c446632bcc9d3113168fe69');
INSERT INTO public.agent_runtime_audit VALUES (4, '\x7815401fec4af64f42a63e249fa26568bb', 1798706113.92679, 'start', 'decided', NULL, '\x8b0fa2564c946ba581c12243bd9b666394aec4600283679131a3865dc7403ca5e7e082bea7eb6313a3126aed679b8bccdf9fab308e943f049ab9f470dba8a462cd839f9a339389095bdbabfc5d');
INSERT INTO public.agent_runtime_audit VALUES (5, '\x78618bd0d7dd6444c188f1e491221fc679', 1798706113.95693, 'edit', 'decided', NULL, '\x045b6326607d2f47b162dad6439243e83f92fc1e16045bce6ffddcb5a1a4a2afcf94e642810d938ce02a5db4988d5588daca63341a377be1a40a7468944e6dc5fec05031564ef75aa8b8099b1645066323cca5c2cd5c87494150b1d87380c3de5841d48f8f8f4e4ac57bfbc960006789bd66b9340a692c13930254c29f37a8c5c55c7a18606d');
INSERT INTO public.agent_runtime_audit VALUES (6, '\x78928df3a1cfc04a92b133a9d90bd3d05b', 1798706113.957254, 'decision', 'decided', NULL, '\x8b0fe34d9534a491bf93b147d85201f95be51e5b1fe39f5fd370647d48f3c4ce703978a78d6da95722d821dbcac2de1ac0afc160c060a9c7145105786e5a680df7e865ec0855fe13c190ec0a1b08c43babfc3291d923220b451cdcfd2929344c23c2ec2d715c5af7de419ba40c96e3a08b3ff079adede3edcc01abebbd9599a23c60a34c0f9b247aa7c0147f047e46890a7d');
INSERT INTO public.agent_runtime_audit VALUES (7, '\x78261975f7094e4dc98bf556f8d3c174f4', 1798706113.988127, 'fork', 'forked', NULL, '\x25d9c0fc0b99ab121adf53f7036ac13d8a6a379583b6b15d3c814cbc2aab393b7303f74618a2578fc68c08bf01470cde64f22808baed927dbf229556e901f608fbc35cdfa1c1');
INSERT INTO public.agent_runtime_audit VALUES (8, '\x7806c7b88bf79842d5855c15f4715d06a1', 1798706114.00059, 'start', 'replayed', NULL, '\x64f35fe34ea8fe76219e94d9c2cc62ff64753ac4292b4d437c8fa7f3b2e17487bd3f406a1ebcf2b35261efcbb8bea5340716cb2300148a4a48ef52c39cdef99acd0e5e6c0988b218883192aa15');
INSERT INTO public.agent_runtime_audit VALUES (9, '\x7807778e03e4464a5989f8fec146041055', 1798706114.028837, 'start', 'replayed', NULL, '\x8f5ebe1c9751fe726a100f8763bf636d33ab3628154518edb9c344127860dfd325b85e79a413d9876e3be256ae7ccaa757936b7df5fa87129f276b771c30f25a36c495e5f0b5cc3b47fcdda8cb');
INSERT INTO public.agent_runtime_audit VALUES (10, '\x78e37bc834e8c448709ea7e9b5800481fb', 1798706114.051283, 'start', 'queued', NULL, '\xdc8e80eeb670e5c8f71be769617300971ac1448e3ae6d559b20ef4b0ec5779fee4d2131f6e5dd5bc0f3c780ae9b2d666340e7bb33994d166ceda07a8b03a53b537c1a4777fa15b3d2c07363329');
INSERT INTO public.agent_runtime_audit VALUES (11, '\x785fc6140d17f74009a238077ea6fa5a25', 1798706114.057869, 'start', 'workflow', NULL, '\x54b14db925833171b1294d5a8b561ac0a6499dc1abded4d41b96ebe504310b64caf5ce8167ef078aab8eb708258085644a730b4de28d99bd8a6c6c3b2aa966847cf01a3693dc2de127aad9bded2a4b88');
INSERT INTO public.agent_runtime_audit VALUES (12, '\x7878657a2b3ad9407692a9e67c68bcae2f', 1798706114.09301, 'start', 'crashed', NULL, '\x870958d4de32f5f0a6c8dfefd8cacc50a04b57fa2f8b3af55975d5bf83da8f7d5ddd93b6c2d48d5bc91f447e0187c8de74babd7e49c6f98234c75d80e744a2ca3f252609444e61005cfa798478');
INSERT INTO public.agent_runtime_calls VALUES (2, 1, '\xffbcea9074c33680', '\xa2af4b6818f95e31cd9949a3f114fb658185d5248a7a05011c8ea063454461a93c', 1, 1, 'read', 'completed', 1, 1798706113.813518, 1798706113.819797, '\x36bdd90732cafcdfd1f2cd320a6abbf7939b1b1d447f10b81e87717f5f68dd2abee923dea768cbd747e90435c919953b540191d6e2691cb4a393b9204c783f2028b78abf92cae177620647a8a0187b37017e9457a6c9ab484601f0fd0becc6c1cc7eef94ee59b3993d8f00c875d74e', '\xf07d7466a107e28e2fdae6d9848895d894da00ef3e70a8e6e07405b05961a01ee9484d3d72b2a78a8bede97537b9257baec4cee161ea684cb85bc9310435a9ba2fe22754', NULL);
INSERT INTO public.agent_runtime_calls VALUES (27, 11, '\xedf7d75cb042b0fb', '\xd3fc99c1c821dcc6477d757c619609fb21d30380e2c570ad789a8daacd8591be66', 1, 1, 'read', 'completed', 1, 1798706114.1015358, 1798706114.1026297, '\x17375ab751e11c85cbe09c5c6354c08df570b7f1db525c230b324e8fa822d375cd1f481a64a74dbb9a8400481de807b03890364b4ba6662d26a9a3873b6068e92dc56c5a291898f7ef5f08ced826aa25f828914b81cd52f98a135ca25342d2b9c0353b26cc69c8b2837e2b818f250b', '\x9122aae5291010760057787dee69c5000fafd79910dcd30a475aa170df9d2c1cfb2fa214c276322f83bbdf9ef62f7e5420bc9178999ac6288166f30f9023efdfa39dba68', NULL);
INSERT INTO public.agent_runtime_calls VALUES (4, 1, '\x3f71ca730d2c97b2', '\x39b067668f43e1442155f6576adadfd22327bfc97b5caaa7804a878de3fa2900d7', 1, 3, 'pay', 'completed', 1, 1798706113.83247, 1798706113.837693, '\x0d1985071c4ee2329db5cd978fad95767337f432a86a87153785611427b58ef51033fb469b3d93cc4f5a15deea1c0ec51f25cf0efe4069240f8d9162d2f24cd3cd5f857a71b6e15d1d48ffdd28065c717009ccaec1863e20bae9bcca2e240947d06f8e522aa2b68a3844cf29a8d2062ceb8b3529775be819330b79c684', '\x6e3fb22807240e8050642a51c688c0c8ce1ad49d5dd902345c46823c699882141d4d89f2428d7c99ed42a819fb40b32e8cf2eff9aeee04a44679e3dee530b79662c0670a86e8de4d6c890ccba5fed6507a7c75bb7ca838295ecd7807b89d04e6bf36eb1fa67ef338481955f2e495a08d502913453cb48b76bb7d54ad49d104d2fc3db97ed5', '\x96e46106eaf8f3b90334376555e7308170ee19eb8a8b1e0969658e78cd48640fa2b342140d5ecbe29c6be48d7687182a6787ab499dbd67d87dd3');
INSERT INTO public.agent_runtime_calls VALUES (1, 1, '\xe318b0c9d3667760', '\x2bef8ffba2b0fc33aa16d2ef3c3dc81b0733afda', 0, -1, '', 'app', 0, NULL, NULL, '\xc89c6274e3ce9e374f0bc90a762dd0943bf2451f794b0b6b75560d79a138a7b527c11000f5382ff6baac81ac731823eb530c652dd2ac5c53c9282bc66bde3d6c30b029682563d075874dcab773e57f732c1087caa7cca0d9738f6e2b6c5fee', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (7, 3, '\xe318b0c9d3667760', '\x2bef8ffba2b0fc33aa16d2ef3c3dc81b0733afda', 0, -1, '', 'app', 0, NULL, NULL, '\x3aa6a4a2d5034d01ba678814fd14851a364166bf6b388dbba4a6062c4bca5890f8b37e0a2d5fe50c627f1873413dfbcb02a8f2db0dbb259acff5d0ddc14ac51a9bef0b258cdb61d7009636916ff7f022ea00e61c7ec385e8d2e978878a7cf7', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (8, 3, '\xf84b2da098243d3d', '\xad4a2108d2189571829c0a4f4d3d93e058e697f534b1472efc5be43456fc4891f2', 1, 1, 'read', 'completed', 1, 1798706113.9010372, 1798706113.9021773, '\x04e77fd95263cad07020ceead627a58bb4ba1d19a7aff9c752ef6ebf7aef5cbc2cdfd2e5c9df3fd9cc6e2582839dc91f5de1097f8c898833a1789af608213de5f440132ee6950efee45a2480a4519f20c4b5efb6305c71e4021f0cf4341648e2e952c8d00e96130a17862f5118', '\x908b0d603aad49753747ac324071abf31e708c125a0ff06a195793cfffc1929a7c0145a1fec5cc5d7e42b15f1983e59bfed4090db28c303426ffdd975511f25d85ced668', NULL);
INSERT INTO public.agent_runtime_calls VALUES (10, 3, '\x27f7ade54b461b4b', '\x99e7c8813e181962d7dbb7144b03ee04e4807527d568362f1d811940afafe56595', 1, 3, 'pay', 'waiting', 0, NULL, NULL, '\xa8acaaa998164f1579115218cc581b02e15a7838fba376e848e9870b344b4bf193f388022fe922f41d14e217009ac3328e4f9cd1dcff6e35b674baa2dc6c974bdb7ba508c720f05fd8e255fb5973da0f50fc1e498fd832fe68df33fd9e0df0dc835f01752716877ca4c878226170c994d2973cbb472a79b15c2d0a9bbb0193', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (11, 4, '\xe318b0c9d3667760', '\x2bef8ffba2b0fc33aa16d2ef3c3dc81b0733afda', 0, -1, '', 'app', 0, NULL, NULL, '\xef4bc5a489a836292ab90f3443417e25c4c7a03f9d736f333688cdb9346d2e841429cf3e4032255b74e5e81d7139c61a3d49e776c1101f50de2d27a1d773a17524ce1cd06c73acea3ad0e65af5a8f7147a59c2373198312b78f1ccff594ee2', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (12, 4, '\x33976125e082f8bf', '\xe04ce1f789a1d14d23f0c3eafaf8e8c9fbe708507d32e891b56883ba6b43c4aa89', 1, 1, 'read', 'completed', 1, 1798706113.9348736, 1798706113.9360354, '\xed09d04d49e97e47922cedc81f0985dd2ea3dd784ce0a30e8beb296d348fa9facf9d005636c537600706c4aafe42646a37fee0e7d2eed6e5675c50b121ce48d43bef416310a6d63294528101d44a81c923efaeb815ed0e9e20c1562f2a7ee676a4f84accad887faf0b375c4a710abb', '\xaee7c3ac0687f3f2e1bc0c64390ea33e3f132edaadd698b0a2273f21104671b9d5606540ab1c5ad7d6adcc70f543aaacce168dd7b1ba493b475d67751a25f25fbdda0133', NULL);
INSERT INTO public.agent_runtime_calls VALUES (14, 4, '\x4c6809f6328da90e', '\x6ea5431e494377e59560ee3c8a58046a732a280b2dcd74d92fd39e616b8bb96220', 1, 3, 'pay', 'waiting', 0, NULL, NULL, '\xe7307bb1a58be1f3cd5cc9e168d424db3523eca3915d7c92e5ad57fe94a8d6f8ca599efc75eb9f2aef519106a51330716070ad86ffd2730d32898e7cec9602b85ce70e2b078a74541f3e6ccdd247cb00930b6afa6ebf2fb21801f4e1341aec827c95d44bd015f6920e1d0592335f3799fc604e273728911c56dc6313cbf443', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (15, 5, '\xe318b0c9d3667760', '\x2bef8ffba2b0fc33aa16d2ef3c3dc81b0733afda', 0, -1, '', 'app', 0, NULL, NULL, '\x9a019327af022e2cef590226edc95028765691df890054b457aa434d6df928c2d1ed9b4e415dcd1e8b0f091dfd5ad19e47110b437c9b6a1e70b4863ce381840dbd0a58b7c4ff85e9cace022f4faf33e8b8891bfd367b56e710242e73bd6197', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (16, 5, '\xffbcea9074c33680', '\xa2af4b6818f95e31cd9949a3f114fb658185d5248a7a05011c8ea063454461a93c', 1, 1, 'read', 'completed', 1, 1798706113.813518, 1798706113.819797, '\xed4422ec86a18e26d55faa64ba440e0dd632abc8e42edd6200f8ca9ebe0728cc19935e9a372be43a64a797f264fe581cbd87203cbcf4ef8cb7f82d238eebabdc82f332ba1b5c846577395067c0b3d89f3f913ebd3ffcb5aebeea3310f0596dacf07ff4244c1ebc61104fb8489193d5', '\x144cbdfe034e1976d0f7013884faf2b37286695525198e7724afc1b199ea795f6d1ef81a3151addbe86faa253c734b8045a704b8263db667250519a63112a4e972cc5486', NULL);
INSERT INTO public.agent_runtime_calls VALUES (18, 6, '\xd23433dd901c552c', '\xf9346a2dce839a2039d4238957c68aa95e6f1ffa14666c968ae31a9e1e063c51b9', 1, 1, 'read', 'completed', 1, 1798706114.0115979, 1798706114.0115979, '\xb51e1ce3d56f6fefd4a7b27916a0dfa9fe34b554cc208bed2eb5c45be378cea95a93da2f3e5cb91b3a02a0fafb7c8f8a086126aa826dcbbbe745cb7c47822fd8e1cea84d997f7c09f2de52f782e834823a73fe66af14f96b686a627c15c1c6186b2414811d96be10cd89bd552d', '\x95803b3d9bba59bae7295d329d0c13373d9c641d1ddf7cfc3354a490e754012d2429914c6d7c369bbb801514cdb577427b3f153793194ff6dc0225b34fdad0f4b2655077', NULL);
INSERT INTO public.agent_runtime_calls VALUES (19, 6, '\xb3213be1f13c9b05', '\x884f226da766607dc6054ebd81044c0664b59f56dab2839743e2cd12d8dfb8dab4', 1, 3, 'pay', 'completed', 1, 1798706114.018556, 1798706114.018556, '\x3edbc82a637b74364420067207335a98e7d37b2fb98141eed93f3c54295545e3ac8024e59e2bf864f3d72c504e018f515a2473df1c1c810c752bfa69b228ad86eda99abdcc6a207c3fa9f1bb3b5b870175be0f1539546f066bb38fbae2d35eb5cbd2bbd133a2e4abec746fae7b3c71f240dae45caada0770efa563f208', '\xfcd9c2f07c8a7505b026c91db294f15ff8b403e39d33dcb660f5246ac9a28bf5f4ae0008b7070f06d1f73d7380accabb565678a5af8ba1015cffa46c4c92b76896fafad971fad74e17dfcc5f20a7d42a8b6ab41aaf90ad828d7bf1f77c5a7d26955ab4bbe6a6039f1fed0f28c134be47ebbbbc761a4254869e6c5cad1cd24dadbc33dd3c1e', NULL);
INSERT INTO public.agent_runtime_calls VALUES (17, 6, '\xe318b0c9d3667760', '\x2bef8ffba2b0fc33aa16d2ef3c3dc81b0733afda', 0, -1, '', 'app', 0, NULL, NULL, '\xad8b337b83026afb8be281b3e41d73b1dec068abaf67eddbb308cee53f9718da963b9ff15f33c34d1e3f36eea0dfa7d50016402c0a25211184aab4d783d596f0642eea2be79357a4ac77061fef58d4ecc738f6cc0228fef62278d635a65fa3', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (21, 8, '\xe318b0c9d3667760', '\x2bef8ffba2b0fc33aa16d2ef3c3dc81b0733afda', 0, -1, '', 'app', 0, NULL, NULL, '\x89949b848357736b8c088aa2f321f596af7744835077da1e9fbb9f93348ca9505fd09ba5c690d624969c3c379eea71166e1ed77fdd61fcaf9680cc91a6d663bb26cfef2ab396f24fa758310957ac7f965536f9ecc338d4d870a50a2ee0547c', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (22, 9, '\xe318b0c9d3667760', '\x2bef8ffba2b0fc33aa16d2ef3c3dc81b0733afda', 0, -1, '', 'app', 0, NULL, NULL, '\xb13b009c418358a25e2dcbbda2198f876c292807291d98ffd4a65e79c3f0341f3e48d460e2d92ca10d9deaf087cbce7075244bd8abed4385fb68d38f9920aa38ce769207205f533118dbc4466fbe72d7ba90179215f264abcb15fafad2dc5ed865d960', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (23, 9, '\x9287bb9ff218054f', '\x6ddd40f5df261951ae4a59b1a5d0be048c08a29770acd8eead7fa9001f0f8b6874', 1, 0, 'pay', 'completed', 1, 1798706114.0660617, 1798706114.0691085, '\x9d1a7d941a87a95257be211dc8882bdbcd3a3d677862e4ed9227ec103279f57041289ad2693e62258b8064f7be51353de96f6bb55d7544575e48b172a3543f9e33f47bf56e4048f7f352e2b0898f7d1310d89085ae488e19247a7e86a75cab74700115310120a5b8dd95072b', '\x52b95a9793bedb4f97c843d92463e2c06b9f97eae76fcd1ccb8bff3a5e71ade2dc07573a7bdca73c3bd3266d4da19a15d4efbbe101dd483c4b2b1064c1233c14d5391c4a416c7bc2db57382ee96daa4e038497b54f1d5481937e790fb0feecb2269aa3042fad8aaa32b6eddaef58835de7625da0745de2fe0280d71a4c0bb3e16af51fe7fb', '\x6794454a4a0399835780b037e0f6ba2ff2a495f99addb81267040a3b6143bdf5d6bbf17dd302f52039e2d782bb4008b4c01bf116f73c6a413dcd');
INSERT INTO public.agent_runtime_calls VALUES (25, 9, '\xc01cff60795afa6a', '\xae325e4260481eb4d34d990f0ec76055cf44afed5e028dbcd0', 1, 1, '', 'branch', 0, NULL, NULL, '\x46c8e98adb22c5206e9bcc6a57504256fc89d66b5f56c741b297fbbe61b3c1be0cd5b4cc43371d25345f8a5de2d1b66fc966a9cd04aaa0465476feac83481244e16c1dba9acd874fac2680d747386a70ed6eda64f4f3ef39ecfd76587bd2d0c2dedf275b09eb', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (26, 11, '\xe318b0c9d3667760', '\x2bef8ffba2b0fc33aa16d2ef3c3dc81b0733afda', 0, -1, '', 'app', 0, NULL, NULL, '\x1c7279254702144c1658259ad6c96b11ef3b4f6c73a94b63a7b58610afbe835bfa40b0897a805d476eb59d95085473e0c28afec30954a7326073693cf40eada081bf2ed7a5bd662ceb24d835034038ddf63500f55fd8e4bc2fc5694c9167c5', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (29, 11, '\xeabff08d4f8c132c', '\x3c97cf2ec067f3f20d0c759edccc620838960f5526b0a02742e40e4c1de93ff99d', 1, 3, 'pay', 'running', 1, 1798706114.1092272, NULL, '\xb4a7b90d5b9c0bfb83e4ef8fbe14dbb0ae6cd4238b3cd6695f3db20971045aca78527887b9ad5f397a850dbac98651953c1da01a517524ea6f67a8835abd7905ecb19d7319d965d1aa0a976749eeb35d8079a99b97a76990013b1765b7761e4da3ea0975064d323574b2bf5aa2b90ba3b7f7ccd149a3d235b92b800e5456f78e0d51c53989410382250e1e8cb258', NULL, '\x2a9942eecea3e941d7e7eccba2a7f36fd1c332cb8cc7c7cb53c9ebbe3f2dd934aa743d549b691c967116e44c7bc98de1e6e00ce83c1b88b2');
INSERT INTO public.agent_runtime_checkpoints VALUES (1, 1, '', '\x751f204f5192ee62f4bfff6a95ff05a74c', NULL, 1, '\xae314115e0652442b349579b0808e77bff291b913bd2cf012b6654d93b94944e4faabf5dc234f1a9d65eaddb2a92fee049862abed24faa5797cd1506c783cc45560c2b7755588741c1977b31d8fcda7d5de789c6643b2c7e674bed47ac22cc8145068f4d3e6c548b4686196da10ee3782c6b7274983c280d62ba50d7a072312bce318766cdd4d78b7aca2bb33521c53664e4e0be76835f128e7f4761821b4d6a0cbfcfc2a840caa21ada3e8c5927');
INSERT INTO public.agent_runtime_checkpoints VALUES (2, 1, '', '\x751f204f5192fc6df88000b9b94f5e9cd5', '\x751f204f5192ee62f4bfff6a95ff05a74c', 1, '\x2b84442bc130b441612487fb0ca395ba8246b110788b8b5d449c503bbef084e44a5e5b18b65e753e58e5ef652b99d81d1be80b7793718a1716e2e2f360e7d62e0c87d3a2da7e0e2db874860e0f80184a2cce2a4f57c6f2f538eb38af50cd61ada4a5324a0b1f9f0e64d305da14e61b03c01ddf5329777e6e982984f4450996f753c0e7610bef4d9be99f');
INSERT INTO public.agent_runtime_checkpoints VALUES (3, 1, '', '\x751f204f51931c67328001052ae8418649', '\x751f204f5192fc6df88000b9b94f5e9cd5', 1, '\x74dd06f8bd7c3e81f277ff1f0a423a30d7344828929ed60a30efba4447995a850b206095afa2123c08f268368e20d722890f470f2e0775372d37fccaca64c594e59f5b13cd7c7e8414eb6ffc2a2c9bfbf5c69fc0eeb48a46d67118456babe849d53499227e59724cee22058efced4070ef31b732751b9428d5b82198e0bd7aa8af8477a17e10634d27196ce4617de62f64a82bafbc0660dda4018721cdee3058e5802bbbb1');
INSERT INTO public.agent_runtime_checkpoints VALUES (4, 1, '', '\x751f204f51934463fd80026e6b51dbbac3', '\x751f204f51931c67328001052ae8418649', 1, '\x5e0bdcb14e736349071d6ad54182c9d20f5095aaf7774675861c8598d17452da2795374b823cf89a633592b6b694cadea2eaabc9444963256c9345a3ac81e9988a8e8adbb444bb90e66972d0f004fcd606b37798940558596902e6fce3a4fd4d00ac38c2b4f860a384ba478a0fb6fdc09dfa4b23565c061cfb47185122529f194944');
INSERT INTO public.agent_runtime_checkpoints VALUES (5, 1, '', '\x751f204f51934c63ca80033b05639e639f', '\x751f204f51934463fd80026e6b51dbbac3', 1, '\xe87a771a14a0352142e90f6eb4620708250d937ab1f74f902c588bda3af74a9f0e54b402740460751db5b2bed1cced2f1443dd69a4258d20225c0d7d7f98cd411d7838911763818c501abfbb842ff203f96aac4cf19d7b68df2e2a1e842c06173b3bb4aa7938b9f14d4c30e283c8cd1aa38e4947c634a70103a77bcaddde3d10aead3fb59fc16db706cd89a9a8a3b93fb7ef2b86981855cbe32e4bde06e7e04ac72ec47a9fae0200671f9a9a1d4a22a553db8ef15de3c53ff9497bfa');
INSERT INTO public.agent_runtime_checkpoints VALUES (6, 1, '', '\x751f204f5193646be380043fcc81a0461a', '\x751f204f51934c63ca80033b05639e639f', 1, '\x1a228a92ffaea16b6588515171214841bacc42a6caa76b6924f793ad407cc85d77565bdc3ca1298d0fe685f222eed09e3c2ddefbb99ac9494b7ac7a7876a4d5ee6cfe775b9e1259f6ceeeeeb5705d3d85102eb302f87129f0b3400a3448d4fc807161a879b5aa02761fb2a9d586eef33f7196f220757b95012d6a2699692711f5a');
INSERT INTO public.agent_runtime_checkpoints VALUES (7, 1, '', '\x751f204f51936c6a04800522f2d489623b', '\x751f204f5193646be380043fcc81a0461a', 1, '\x84bb1bf804188946953b1842579ab64ea43bd912ab06a6a3c015ea45d04a4b536cd97321923b0367257b1d6a08d4a23b3eb14feb8a9ede2636e22004ed509ae0109d7ebb92497d98ce6ded53d0a0b988504885ffa11f737162961dad0bb2f41dcd1f46adfbd1af400614a7fc66bce9ca086a43ef9dbc93ab4d932e4e20303f8f89047253e7a71b5e');
INSERT INTO public.agent_runtime_checkpoints VALUES (8, 1, '', '\x751f204f5193c861dc8006bd3fa37ca391', '\x751f204f51936c6a04800522f2d489623b', 2, '\xac0db2eec11c2cafce2bec1e23152bd5237aa6e55f25e75871a4f8c3ca54b30b3a97dd0960d179045b5d3f711860259b9f7ba223add0096352b8089dbb5e3ff1f74f869602b2086c503badbc5570bb3dc19352c8bffd20cd59ba592852a7cda32d9d2ff4bd127884ccb59adc2cd19c7f0c680936cd0158094ee773913ca2589f9a0ef6ea519e1c0e4645d8b9d6b63bbecd14a88940d52d4e8582fd5e1845ca946202948cd21dfcfe1fb7503d8b60d0abb0c909a41bd60c930af46f274a6c8629e454a6f34eda2eb26395d58a66b0818b04adbec7222ce7afba56c0');
INSERT INTO public.agent_runtime_checkpoints VALUES (9, 1, '', '\x751f204f5193cc6a7c8007cd033dc8d84b', '\x751f204f5193c861dc8006bd3fa37ca391', 2, '\x234fff7d2688ebfee0b92badc2dce4ad13b2881ec6933d499085ad98c3e023968c3b1f4655d21c6a6b27d5186ba28fa084fb8b6eaf4e998a19df7ea4550cd57a9b3c53496b868b4a633df071967d09099e3264d15b02efb086697d3f0d64c34c2399fa2bcdddbe3ffa0fe6c81c84045a030b8190761d68997134abf31059df69939cfdaf0a5d9e');
INSERT INTO public.agent_runtime_checkpoints VALUES (10, 1, '', '\x751f204f5193d564e6800822bebb68520b', '\x751f204f5193cc6a7c8007cd033dc8d84b', 2, '\x3963848ed129aa187df34bc668254a186804ec03cd55d40483a1ba4811afeb9fb235130946ec5b1f58f98e42d435e43e8770910eef5251b9562938747005c3829292894554091b911f6d64ee727460e2ea61741ecb11330f08e4d268ac06ce5d07cc21a876e9994182be8af435fbc8b354114fa1322bf5bd6ebdfca15c4d9f35872dacd7a7fc5994a5628604ef50');
INSERT INTO public.agent_runtime_checkpoints VALUES (11, 3, '', '\x751f204f5193eb62d4bfffddf2a00f7a47', NULL, 1, '\xfd23a37fd2608afb3d3e898465ba8ff5b1d17d40b2a187a1bbb2471ce2cd2558379d69e6352272918f015f5b52b881466e0efc3affa901cf3ad35783c9c8663f3af23e07dcf51d783730ac036ad8fb2d0b2213050cc6481cd02878a912ea8b1156052994035918ed74b2a86fffd268308386c8ac064d51159c22c60f68e5f619620ee323c25df2948ee3e974ac652df7653b5393b37989bc89aa126afc7965da5cefbd49a22a3a91feba962e13ed3006');
INSERT INTO public.agent_runtime_checkpoints VALUES (12, 3, '', '\x751f204f5193ed6a4580002e7ad893aa39', '\x751f204f5193eb62d4bfffddf2a00f7a47', 1, '\xf6c14804a3af20db2cd4a9789ca89cec2d3a50a3c27038516302e593748fee82a732d7a56c88db9017d7416017b8616b21883c7c0a9198e94810af4caad70928eec8d913e9c4adac6d85f68ef8e0b4b71d1bc3d7de99f09f146c91544d33098c5a587ce13e5986bc2b799e1038b759b3f76ab8ad850d961154b104d771aa84eedbf59351ac05891f3626');
INSERT INTO public.agent_runtime_checkpoints VALUES (13, 3, '', '\x751f204f5193f5611c8001333610e92671', '\x751f204f5193ed6a4580002e7ad893aa39', 1, '\x9344c9acc71e34c2fcc84ba30cfe345a79214f583903c0c7c634be5166592dd48790a4d2f50aa27df8a43033d56e68f6582aa164c5be88646ae88bfd3812f2b5d8e9b72cdf13340d6f4f8d9f091ba64fde401d4b838a7d62930737cc47eeee1a7736c10f0d7da97d28a6d04a5a8e487a44a5768552d57d0e5e1593da88d0d7d062bc8d774981967069d63895cd53cab13a7fb345ca310ae25efac7f29459accea1d0eccf89');
INSERT INTO public.agent_runtime_checkpoints VALUES (14, 3, '', '\x751f204f519401699780026586e1a95ef1', '\x751f204f5193f5611c8001333610e92671', 1, '\x10de2435b450f4c15ef84d5c753f1f5eb0939a4db2296c774c47e11d4e727635e6461090c46acf652cec2a892b9472d52e52d81e1e3d2cb1b719493b7ed0c2ab4f945b5be22ca22077ec3a4bed7daa0446d0ca07143473ef6faa916f20722fac14ee5c1031a25abc1a7c1658192ccf8632f9b3347c0bc38fe5532d68f68fc28b6ecf');
INSERT INTO public.agent_runtime_checkpoints VALUES (15, 3, '', '\x751f204f5194076bcd800340cedcfece76', '\x751f204f519401699780026586e1a95ef1', 1, '\x69d74b7b3824f326eef7c8ec34544f76eb311bc837404b0ac9fb0b5e44c5eb8b7ceacf06c772fc5cda18b21b7175b3946b1f594e26c497a9a22ba7aaabaa805803d869c819f8cd8d1f4c7245cfed72428ee64d5f4b5631970144fad2c9a47fee247b777101b1e876f494b3625e3024fe4bbc0b6ed43685a2cf7e75cadf7bfe90a69e90a85b1de75a06e615dea44e045e6e82a74396f9f7f4a037619233a57efdf0b2e17b855218f5b4a0356186c338336e54c11de735deb134932eb47aa0');
INSERT INTO public.agent_runtime_checkpoints VALUES (16, 4, '', '\x751f204f51943e68fbbfff9de1eb41c10b', NULL, 1, '\xdcf330496f4497323cdd278700869e5fa00f4b99b73bc191dfde9631d195dce467cae24ac47889bc51119d1786a381a4844dfcc8e468f906750d878172ca07e100a37c2f9ee7125a95204eb2233343536d476fed45ce932650f07fe7c2032c74bb4d05c61b06075053b0cf770cec776e45a61119ab744f02a91ae384aca8a030387bf5ce1cba056286227da22ef0b8e685f3a0c933e67d091611c05d57636279e519823596983845d8bfc95c31805007');
INSERT INTO public.agent_runtime_checkpoints VALUES (17, 4, '', '\x751f204f5194406eeb8000088c489fafdd', '\x751f204f51943e68fbbfff9de1eb41c10b', 1, '\xd8721ee7a2aa678d11086bf7949cbffa290f026e772872d88cc9b1932121261dfdb50744c0ea6a5597c13ad8da1173a1023b2b3dd89a84a920fea27fad5ed27ba5dc58151e59f79fd04f74e5bd8be558e7434c7a83d30f22aae352bc0efda168d00fa09bca894bf51d0cb4ce6a004a999a52a2dc5d1519dae137b0307ae26465d3591ebd8759d5864092');
INSERT INTO public.agent_runtime_checkpoints VALUES (18, 4, '', '\x751f204f51944866548001a75b4fba1618', '\x751f204f5194406eeb8000088c489fafdd', 1, '\xf51031d961eb34cd059319edb2f928f1277b0ab11fbebf70eac5898021ebfe6f3b536133dd3fd0da5d620061a74e6a770f6729d183dfd1a4f1b20208be224adadb5520414da98705e0f3b29729354de2d3301b8f040d3ee26cf7743de6bbf87611e139edce552cfecde4f9771d23969f6835588fb63140e0c9d14493a307c67fc180877e60b24a70dd7dbfbf864274f7a9422e0f0cb0fa4026dfaaa3c999f8b93d6ab6e9a6');
INSERT INTO public.agent_runtime_checkpoints VALUES (19, 4, '', '\x751f204f51945464718002bbca11d496d7', '\x751f204f51944866548001a75b4fba1618', 1, '\xa11fb5400527fd171ee3de2d18432f0f532752fa925e24d84b97dc1c211e9cc07a4f83a37550ff63653ff065d83786ea0220871e5e7e489ec82af7e46c311ca3e8570c5f8ee679b424fc7fcce50de1dab2065dbd00af25b9cf881d557457bc482486923c926d7cc8a8450f9b13669b6a81cbda543b154d41093e13344bbe80469d44');
INSERT INTO public.agent_runtime_checkpoints VALUES (20, 4, '', '\x751f204f51945a6c93800372f8896cf770', '\x751f204f51945464718002bbca11d496d7', 1, '\xe6fb82f76f792e63d8f0cb6a3b176e34263e42f8d2dde7edf561318e8a17a33ddff19bf17b789c3561802b2058cd54c3bfd73efdacd33c507fa38932cd80aed7d0eec2164f8a62f512623dcacf4c22066afed287dbba30fc3c7128ee291655b37705c76203c56d56d1930e9ee817ad03ac76f459945f2e798a53ee012f6a0f369ed063d10bca7bff7b102e453347585feb21a4df247b24c612fcff24fbfe6738352460e72202dbb32e55621771300adcc19e5e9b04c51e152123e5457c1f');
INSERT INTO public.agent_runtime_checkpoints VALUES (21, 5, '', '\x751f204f5192ee62f4bfff6a95ff05a74c', NULL, 1, '\xa516e7b138019475e3c7da73c5585bc8d88abd8b7ff585891aae4ce93dbf6c479a7e0f044f9311af51f27b475293a514175f59714747d9be1525cc46c77f3ab89ff320ae972f479752a3c5519da25d827e7e3321687f8796c107037a851bcb59479470ae6849173be21ce0c94dd0cd6a4925c99500ecadfaac226acfe94774470eda415ba56141aa2f37b685c3754afccefc16f963d62afcaad63791e5de5baa6cb1dbc2a9515921789d11dfe5d5');
INSERT INTO public.agent_runtime_checkpoints VALUES (22, 5, '', '\x751f204f5192fc6df88000b9b94f5e9cd5', '\x751f204f5192ee62f4bfff6a95ff05a74c', 1, '\x251133ef5207cd68a17661af332fc7c9f4a435ce5564972afd6f6fd93bf27b7191094d399203dec17bf014f0b4b5705d0d93c7066496f872fd879fe735ea7092282707207f7b29a7b29854378d9517b65e16f014ba55c73d015a11b17673e444930aa085b25e3242e9d375aa2b096b4c52a666f49359bc3e11259a377a42198987dbb0c9629cdbd98103');
INSERT INTO public.agent_runtime_checkpoints VALUES (23, 5, '', '\x751f204f51931c67328001052ae8418649', '\x751f204f5192fc6df88000b9b94f5e9cd5', 1, '\xb049e47948aff2d2c4d02c950a01775a610c9123af692e4efcf4ab25236b4f7ab12782c330c403ae89c23a98a493c46985055e12c973f4ae2fa427066294c0ba4a7a3cc56508ce3082faa9032f6fa2dc87ce83b5f1454c5d111bae79da0652a542731efa535caa44442158f12685ddb7ed9200c8f4952c3f105ef7623984f31d277ddbc2fd9a40c2c49af138e0d5f284806a1aa64be7c36d7d78d536fdd6524199f8d91f93');
INSERT INTO public.agent_runtime_checkpoints VALUES (24, 5, '', '\x751f204f51934463fd80026e6b51dbbac3', '\x751f204f51931c67328001052ae8418649', 1, '\x9ca724b1c82a9d8669886856aaa332bad7bd3528ab1b678d4c80bcc8ef65a9dd6eee09c5bb5e8603aef0e72e9dfa7560941418179896859aeddb81bf56aae8a87b392e8f192648644772dbf7e675b2ca97920cf647070f983476c88621c8611759da5000c89b7dc11f87424ec2c0caf7acb120cf16bf0ef013b0e8e9535366b1f8c8');
INSERT INTO public.agent_runtime_checkpoints VALUES (25, 6, '', '\x751f204f5194f86ccbbfff708787d28580', NULL, 1, '\x49036baed7407d57e12d0f18a2acfc0bb9985c086ececc3d3ae5dbf7cc1e1fd58e89d432e2e1ada4a8ce621935f8059201730dfa79574572f2f78d2053ad7a39d2d3953fd5e81dabab10751085a24a1f3b9d36d40143d06b49ddeaed5e4d34a73f21d9503c99871c8b313200b0011a8c1bb7c42823d3340e9540d81b0515fbdf701b5d8faafabcb5c995d73f66ae73d3da503eb338d47e03db10c1378fe8ab35827a1621d720fc9c6540076ae2c4');
INSERT INTO public.agent_runtime_checkpoints VALUES (26, 6, '', '\x751f204f5194fb67a880001682462f01b1', '\x751f204f5194f86ccbbfff708787d28580', 1, '\x39c7c1cd6d1660ae0928bd2613df2a813c909b0b422b69f9625dce9e130e54ecda9c2016038b6b08bc516b7a5983a640f2e783629e06439e04be99203fd90270349a634ed733ec5557efa583b84594bee79cf6d193b1ff80df45fb9a228bc86aa1bffbb90a1fe1c425465b43950a6a0590485053d246841dec02f8ceeec8ec802bf08891c2fba0e2601d');
INSERT INTO public.agent_runtime_checkpoints VALUES (27, 6, '', '\x751f204f519503618680017ebc10826382', '\x751f204f5194fb67a880001682462f01b1', 1, '\x7e8255f02f8b0d67ebb9b5a552334b815dc97d7a9722881b993812c8c45b5b4b257c6deca0e6737630cbc61ab53de98a35806c43513ca2bd03802eab0df79898b82937a596d9e5e461ce3a6d9eb1fa8d6ffe8556f7a004a22990b953f2e78b3de9d6790cac0c3da241109e305ba7162d3859495efbe7a1c51c862c71455e3141f752fe80bc63c77190b6420cee48da6c985f383ac6568d6c249ab56215dfb1c7ae0344d8d6');
INSERT INTO public.agent_runtime_checkpoints VALUES (28, 6, '', '\x751f204f51950d6115800201aa2267e22f', '\x751f204f519503618680017ebc10826382', 1, '\xd84183e9cd58d844c3b401102e2c579ff283977ea865ee545e5f8806fa3edf569b23217efab869890aa97878802fedb76b84ddcbd39341547f2ace57af741bb1b0ce0d7298c334ce760b7ee3a2959fd5bd59e78a2e73210bc0fe6c763adcba64412391826e4d79deab914356fe73d20cbb1476f0310b002824794b252792c5d35715');
INSERT INTO public.agent_runtime_checkpoints VALUES (29, 6, '', '\x751f204f5195136f66800393a8a7e975ee', '\x751f204f51950d6115800201aa2267e22f', 1, '\xa506ff24e7b47a1fec57feffb1d19cf1eddb4b7b71b06e6a471beb725a501178f963bedadf3aa40442a821d995dfb8cb82b63c5fa3903169b8ecf176e5f8a56ec5508b7286b85583baa8add2b088a10ee665b551896897c91d6b74100764dfe4e37697e55750e5d1a86bc1724fde503c428b24fb784b2d215a75423bcac8602a0508740a596ae38b9e588023ff9298c7a725528e1a40f3c0e41c8fb16d4af60e2a850d754ae09eb01d321a8f5de06fc4b05053eed0f142de64a09bb5');
INSERT INTO public.agent_runtime_checkpoints VALUES (30, 6, '', '\x751f204f51951d6d5d8004bfad7be46fd0', '\x751f204f5195136f66800393a8a7e975ee', 1, '\xd0ba3b9992197cfbcade7e514fde2095c6bf163dabde5545000c539087d575de6dc86f18b92027cfc3f4f8be943d789040fe451b23ba662751f04781581dbb0557cd78b828cd701541ed396d28dd43abb242eeb53f2cd85ed49d6b76833ebf32c6a05024082a4242d3ada8b416ba9be9ce4c8a311d9f5ac8efc5b0258e5fccdd8c50');
INSERT INTO public.agent_runtime_checkpoints VALUES (31, 6, '', '\x751f204f5195236f468005ca8048d8173b', '\x751f204f51951d6d5d8004bfad7be46fd0', 1, '\x1c50eee2894595aa97e3a13440fae43dc0b1676406d51ec2a0ba2ba7f43f8a8031b35007b652a4ee1f64d2bad9116c50aa921fb8f131991af2aae2b63784de817e421f4d18651515a0e49762076c6875baa97917e28e086f40a59b73e572ef31016cd4c613eb9e9fd013520575542a890f53f9fcfba2725cb0ce713526f02a1a727ab7ff314fd112');
INSERT INTO public.agent_runtime_checkpoints VALUES (32, 6, '', '\x751f204f51954f623780064d2597085624', '\x751f204f5195236f468005ca8048d8173b', 2, '\x6c52191fd0eed646492c18f4d932f7a0a773bb61c8cc93a578461230145d61c8f32128788f0c6e67320febd78cc302eccfe5d2d86b9eea7905bf905d6c3142a7ab3131fbc124ba68b7ce238f4310f298e807f7bb627f5dcb2985651c3b2ffef68617c9bcb5ce2893a36144d83a2bff9c0080f2e7f91c35a1a6276ce8d49632a0a7491f08a02cc0a4fdf6e19f513d968a75a0507b7d3dd890f5363742190d6ce5bc01436de75073dcc09770ebf0430254b626e168cb9edeab4c2d5465853302b272359304169ceb9618e0a6e4d865c3f930e4de93731540a331d4');
INSERT INTO public.agent_runtime_checkpoints VALUES (33, 6, '', '\x751f204f5195516cad80078f8242026c5a', '\x751f204f51954f623780064d2597085624', 2, '\xbb310f42a0c2aa6017f7cd348aa818753544091152d2eb5de5f25c24af0ffb0d5dd3e2d27a1f0e81b4fac022bd4f865660f3fc7201435df369377453b1477688db09c5de1edd0c4c7ce057c8fb42ff2d888101785b999f25efb6787cf05549a54ee590f3a9be09d2f9850fae8f56830ae983e7bd6aa89902dcbce2e9471e4851a51f061b7d42d1');
INSERT INTO public.agent_runtime_checkpoints VALUES (34, 6, '', '\x751f204f51955a60008008f83e92004a06', '\x751f204f5195516cad80078f8242026c5a', 2, '\xc8fc74294295ff316fb42b13db2b04ea363fa7fac03e9c52a94ed74d471b3fee22bf0f407b56206892012433293a3c4b3bdb83217c0d0b45a5c2cc66b1fc8db9247de39192fc90dd4c6350f5222f838967af3fb5ed48e735f2a512cd8726ef71747defa35fab26deb4335192400e246b0ad4a960dfe741a8b4d9367dfb0c5700cbe4e527c216fb5ffa3cecc26f');
INSERT INTO public.agent_runtime_checkpoints VALUES (35, 9, '', '\x751f204f51957e6fd3bfffecaa9b009b93', NULL, 1, '\x458e74f289b483c588a0285b5d0270a059a2e1fd79670d785753c5360783ca7770ec658cb344d4fcfb9b5c67e5bedb563e0b745c243f5818dbdb4bd82a6e79ead9093cfb575450326a60c5431a028e1cac4a5ef86149cab744808e0641c48877e4f325d9c8f3a90a50580c76437ba6acd2e7fb9e68795f63a7131d53c4');
INSERT INTO public.agent_runtime_checkpoints VALUES (36, 9, '', '\x751f204f5195816b2080004baede1481e5', '\x751f204f51957e6fd3bfffecaa9b009b93', 1, '\xa583835a76d7cea90bd9ece402e0803c838617a16839041a85956c76a76b9ee39ab5daa1bb3f9d111fae1f343db49452fdac280f1c3b3a2c16ce17133777ced592aae8d2f65834aef34cabe5f61cd86ef016d0acd3c8e8d89460e395e5a5c9b392c5610e1b1fc3bcc517123597f2c1c09a6b8f22129e6d839bfb2c7517e4df06060b7c208d');
INSERT INTO public.agent_runtime_checkpoints VALUES (37, 9, '', '\x751f204f519598620b8001107840a3dc1f', '\x751f204f5195816b2080004baede1481e5', 1, '\x2ccfa46dbcc6ac87662b0d0ae4e4d1a9d75f11b950eb0c65662c6510bf76f0b4cf4ca49e0f2adb89618c958faef9f8b0944a214ecc7585ea742bb99952b6d7d7634dfc30661bb1a0664a04f1b4ce051d86618230a36ef18aef6c856c0f25358b9b7fff1eb9c06f93a54533d884bf9c32c62a8244cbb492e7179d79553056cbcb118ec456e05bdb15ab73a9236cf19eb94a49d2b822a709078ff1e48d14afa2133ad8a2b249813a933e6106c7353419d572196ebf55df2b4b87c29ea2a7e5c5e3f58b4a');
INSERT INTO public.agent_runtime_checkpoints VALUES (38, 9, 'inner:336ce17c-add1-a182-6214-422e7d4c2345', '\x751f204f51959f6506bfff6cdda2dbdb97', NULL, 1, '\xbdcdc47b753c7dc19cfe8832f6c5f1eeab5238a90b5e2d4deb3583cedecd48720b5429932ddc89d21e1c12fa22cb1ec711d522709bdac5d5f9295e7d345907cdd41ede65680f4853b4d20e5f49623b6b2655cd157dde67f06103ee08d93ce2bf350ad3c822bc0309526e0bdf93bdfc6f6e4b98579bd897614dcb8a71f055729b10c21b83c62adf753b88db66c03121693ee8371159b7f1c2df77a6d352340a43d3cd52f8be21f561fb95d5fe31ceba4bbac3fc3727145d0ddbff3b0a0bf04613af4d1e06d3d3964188333292955c');
INSERT INTO public.agent_runtime_checkpoints VALUES (39, 9, 'inner:336ce17c-add1-a182-6214-422e7d4c2345', '\x751f204f5195ac670480004f871365d619', '\x751f204f51959f6506bfff6cdda2dbdb97', 1, '\x4d56d6edd63f324bcce930a061e28701c4c86d15ccc78b5036f3bda21a3f14c1cf5f4c57a89a686ee87e2b6ba84d6a84858fc3f75fe0b2e23be1f50801c9830ddcb8464c6fffbb7b64a54cb024cea8329283d3d40550f0952dbb2a969b45e0e8b94d32ed92e4f3ab4b08bc2f0392f4727d9524ab2f485bf193164aaef8c866cd32416c689bf9da295ed07b6bfaf3074a7e2abdb433c8610d8f3d3e4388d91554d4d48046fc1c41b71578c4e9e34bf43b3be40ea74ddf01597f98b0620fa158d098a01ff1f86fa8af9dc9414422fcf76e2df6bf5bf73349');
INSERT INTO public.agent_runtime_checkpoints VALUES (40, 10, 'agent_runtime.save', '\x751f204f5195c46cabbffe48d60f5d7d91', NULL, NULL, '\x9be6f7a49798d4aa06b6514e2123b5073f70a87f134c581b4c7168800f72ee59e9a8c2d995a4d5a858a588ae3a89186bd7f3c1243216011fc5db172168866e6a6f026a3540e3567c16062daf0f278c3c7131861eabb975739a9da5d0067c7fce2d182fae054992026e83f54d1633bda8b085876efac361dcfda8fe939eb4159f4a69df914f1a113593a6694604');
INSERT INTO public.agent_runtime_checkpoints VALUES (41, 11, '', '\x751f204f5195d5602dbfffe4705189e009', NULL, 1, '\x2e2702f3d4c31d2f7ad12baf220b1505a0349d9d1e5a22cea110bdb8f0b70046dd7d8ccefcf23aaa0a747088e2f351558b8ed37eb7f960fb9218fa8da62623241759698ed5521454f3c74db41bbf90c655c7746a8972962dfdc9fba36655bfd0b45d59449550542aa5942a222f4970d77a749205a42130713e5065e223e14bf24a00587a3c54ddb2a9b0aec00f14c3865547166e20dae9e3933d710e4a074020e1068f1c729712ff10a3b1c6dcc5178e');
INSERT INTO public.agent_runtime_checkpoints VALUES (42, 11, '', '\x751f204f5195d763a18000e761a8426e4d', '\x751f204f5195d5602dbfffe4705189e009', 1, '\xa2df54d3b2a481b9acdf6f9ad0dae8825d92be51af29c0db93e7cc8754d613b549e4edc70afd058168b6f01251454c4cfb60ef4b0b4a2a7cffbefe74aa75da0c3357bdd860ca7153af31c8d8722f16203d80dda6138c026d9123fb1701617449cc5bbcff71d89c1c5491188af194b941af3b54f1fd8d27d249e02bfe83b7e96bca92a99b98a01fa66ed4');
INSERT INTO public.agent_runtime_checkpoints VALUES (43, 11, '', '\x751f204f5195df64b380015d105b29c869', '\x751f204f5195d763a18000e761a8426e4d', 1, '\x240f5f4ffc6c41fb27eb761a71aaeb55ec55bbbf23c83f62223dc404d467b273d82466c81d80b6e4a0d77b8417e843693bc719f84d915964fecc553f9e282eed4e817340d1dc7226b918fb5c684d31609abdb95da95caf3a69c41c25018c873cb88ce976f68ab4766c8c89c732e675cbb889a5d1e38ac9bf5229ed2366c27cd84f9f66f4c713a631e30be8ee2ac7f4d2404994b963525a57a198f9eed994550672ed520403');
INSERT INTO public.agent_runtime_checkpoints VALUES (44, 11, '', '\x751f204f5195ea6e2780021a4de5981f7f', '\x751f204f5195df64b380015d105b29c869', 1, '\x990bdac696b0b01e12f86902751c77e73f715aa9b51500867c929690bb4a475c6c3d42eb739cd563e30f15fa94ac2a4344efad43c56128924f952aa8fd75d407294be08628b9b40f8ff70f88b6640742aa7cece3539655c4a1e0d9826510d2b1c36bbf15f7f9985b0b7d00fa930963189d4010ee5d3daef98de2f9326eb4460f9c4d');
INSERT INTO public.agent_runtime_checkpoints VALUES (45, 11, '', '\x751f204f5195f166d3800340725894313c', '\x751f204f5195ea6e2780021a4de5981f7f', 1, '\x3d9e98bfa28c7c9299f13c2c8e09658716cd7009f05a02313c48f7424ddccc73668f68104d79cdc72a4eebb947e2fa17d64ec4c6e1e9ac1b393cf36c97c62f5b6aec1d9ea7673570137598e79cc990d97fe830a80e54611e4c0c5028bab885ecb30fef7e75070838b66afb2b99482a40f08d38a51782710b76f8c2fec5e777c88b99f831d98907a127e0899114dc667e73cdb05530a3a0f9fbb33c9f1b2d170cd2d49c7e13f7b888462412d0ce51f32fd060382583b15c0eb4d31f51302e');
INSERT INTO public.agent_runtime_encryption VALUES ('\xb3485f39241db94c29a2ff9b834e23933030a84f0701ff2d3c367f678d7e7e6c2118bffc2efca9ec656daba013a2664985f0bb197b06a7b584');
INSERT INTO public.agent_runtime_events VALUES (1, 1, 1, 'running', 1798706113.777705, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 2, 1, 'running', NULL, '\xa2af4b6818f95e31cd9949a3f114fb658185d5248a7a05011c8ea063454461a93c', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 3, 1, 'completed', NULL, '\xa2af4b6818f95e31cd9949a3f114fb658185d5248a7a05011c8ea063454461a93c', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 4, 1, 'running', NULL, '\x39b067668f43e1442155f6576adadfd22327bfc97b5caaa7804a878de3fa2900d7', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 5, 1, 'completed', NULL, '\x39b067668f43e1442155f6576adadfd22327bfc97b5caaa7804a878de3fa2900d7', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 6, 1, 'completed', 1798706113.847153, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 7, 2, 'running', 1798706113.855692, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 8, 2, 'completed', 1798706113.888693, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (3, 1, 1, 'running', 1798706113.891719, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (3, 2, 1, 'running', NULL, '\xad4a2108d2189571829c0a4f4d3d93e058e697f534b1472efc5be43456fc4891f2', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (3, 3, 1, 'completed', NULL, '\xad4a2108d2189571829c0a4f4d3d93e058e697f534b1472efc5be43456fc4891f2', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (3, 4, 1, 'waiting', 1798706113.922182, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (4, 1, 1, 'running', 1798706113.92597, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (4, 2, 1, 'running', NULL, '\xe04ce1f789a1d14d23f0c3eafaf8e8c9fbe708507d32e891b56883ba6b43c4aa89', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (4, 3, 1, 'completed', NULL, '\xe04ce1f789a1d14d23f0c3eafaf8e8c9fbe708507d32e891b56883ba6b43c4aa89', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (4, 4, 1, 'waiting', 1798706113.948574, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (5, 1, 1, 'running', 1798706113.777705, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (5, 2, 1, 'running', NULL, '\xa2af4b6818f95e31cd9949a3f114fb658185d5248a7a05011c8ea063454461a93c', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (5, 3, 1, 'completed', NULL, '\xa2af4b6818f95e31cd9949a3f114fb658185d5248a7a05011c8ea063454461a93c', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (5, 4, 1, 'forked', 1798706113.826081, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 1, 1, 'running', 1798706113.998544, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 2, 1, 'completed', NULL, '\xf9346a2dce839a2039d4238957c68aa95e6f1ffa14666c968ae31a9e1e063c51b9', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 3, 1, 'completed', NULL, '\x884f226da766607dc6054ebd81044c0664b59f56dab2839743e2cd12d8dfb8dab4', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 4, 1, 'completed', 1798706114.025711, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 5, 2, 'running', 1798706114.029274, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 6, 2, 'completed', 1798706114.047648, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (8, 1, 1, 'queued', 1798706114.050442, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (9, 1, 1, 'running', 1798706114.057014, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (9, 2, 1, 'running', NULL, '\x6ddd40f5df261951ae4a59b1a5d0be048c08a29770acd8eead7fa9001f0f8b6874', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (9, 3, 1, 'completed', NULL, '\x6ddd40f5df261951ae4a59b1a5d0be048c08a29770acd8eead7fa9001f0f8b6874', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (9, 4, 1, 'waiting', 1798706114.085762, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (11, 1, 1, 'running', 1798706114.092169, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (11, 2, 1, 'running', NULL, '\xd3fc99c1c821dcc6477d757c619609fb21d30380e2c570ad789a8daacd8591be66', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (11, 3, 1, 'completed', NULL, '\xd3fc99c1c821dcc6477d757c619609fb21d30380e2c570ad789a8daacd8591be66', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (11, 4, 1, 'running', NULL, '\x3c97cf2ec067f3f20d0c759edccc620838960f5526b0a02742e40e4c1de93ff99d', 1, NULL);
INSERT INTO public.agent_runtime_format VALUES (1);
INSERT INTO public.agent_runtime_format VALUES (2);
INSERT INTO public.agent_runtime_gates VALUES (1, 3, '\xf39d22e6edbb6abff89ed0c89917624e2aa23d624ac001236e', 'approval', true, '\x56c44ce9cd2cc5e68a792d475b77c54ffbba138f344f1535531627c11cc45cab48d2b93fc0bdd08a4bdecffe8b7ee470edf7e6e0108e9e29186525574a9e97292666784585b5e40d8ac51a6b770a28a454512f87cc73d98d6ad6f7ff5afbc9c189f828776308a2368ebf769669875fff4e0485071b463ce852d37a77214d5dc2e042e9922e127daba626b0e0f0c76c75dbd1fea85becff9f16a0ab8960c2589364c7b1e4a6e07f48d3e7ce2dd61d8ab86b878df51aa370a3edb520a636677f7189b98e42af9f72253584e5ce1e57476dd28ac9744b2754c679b69c77635c2b', NULL, NULL, NULL, 1798706113.91881, NULL);
INSERT INTO public.agent_runtime_gates VALUES (2, 4, '\xe221bddde20cae06f23008eabed89e8c5e0756dadf4fbcf078', 'approval', true, '\x4524b3900b25adba04f038c6ea110e4cb77359f7864f87c82ea09eaa7b4f253e0c6b4629b1d7fcb61b14942b57e018744123bce967578b71df0bbb9d52100771e0e0107c10f0b97678a919e8a4bb8c7a9f7878a466cd4d48f54df03df5ecf03bae02f50e40f61f303ed7c2a96745ff58ad76626a27f4d429ae803c0b938f34e0b816ac598dd70f78a5b1605528005a982a6fbbe598571797d3c1fcc9dfcf5d51d9d4000278513811b2735e906d1b2bfd7f59bc44d203286382a8b246518efdc2f079afc7cf3747a88f912ae2ca017c660943ca78e79252dd6f5c5d5b90', '\x41b57508a4d577ee7aac214df6cbd84f44e33ec7188c855d962af3ea41c5cf21433b71660c5c81427d51d71a73f4cf00a91f12e4520579e6ab004ebd88e5ca6a413f2536cf6ba51f78525505b4fcc5aae7197de95b264d4471ac407f3be16b150074409b02658961e8ef4e35458389', 1798706113.960753, NULL, 1798706113.946533, NULL);
INSERT INTO public.agent_runtime_gates VALUES (3, 9, '\x395396ad7943ee0530ffc4b4f0ab5d5c49bb8713d36a520d86965036c9e3cce0f3', 'question', true, '\xec8c9e18047f19232743321a03787697f6b308e330d5dbada7b501730000eb5c2089c77dd3bc5868d2bd26ad25d1808c98e361cd5fb07851f15c6e717e8006bf2de461fa424f49ec8cf532e5adcc60bffbcbfee190', NULL, NULL, NULL, 1798706114.083759, NULL);
INSERT INTO public.agent_runtime_pieces VALUES (1, '\xa674b70735694be4f37b54f6453e50f9d91efc3e1bb79cd05f421447fce45111', NULL, '\x4dd7f9f4e9b14345fe69e28f46a568e06f1357f641abc6d2b091c4ad40113acfee7e1402235d1921ecfff66527ece8eeadd4a13f8011441a82d4eab20d9ebce2560f4037e1ce5e5bbbf77cc83da2b968793a9617ef9ebf13f4616db99d647366d4e48a39');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x942ce5d78ddc9ffbf70c0a88b44b7b7ee00d53ce7b3dc6e582b0b5f1cd5185b0', '\xa674b70735694be4f37b54f6453e50f9d91efc3e1bb79cd05f421447fce45111', '\x8a6e0689eb6e4cc2ac4a323ec1c56854d5f775d11ab21202c8ab2d2930b6fa2d23d8f0aa33ff42188411209a9abeb800af5e978c03ed435e526516d0bdfa280b7d81898a6d76873f3ac59fd911d1d77bde21d39cc011676e4f65b1acbee0b6c5779744bf66a87c72b405ef7533c84295b4d8f348c98beb311563fe7cbdb4785683738334df1bfa83213f004f6afb4d220c79ca6cd5550c57982bb7ab');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\xfb1113a27ce197eb910d1eef6d87c3c2a16aa29a40f22880ba09ecf9c742ead7', NULL, '\xae68f9b8b9bdd30a7fc65ffb1927db5fda81deaf588d6be1891ef9eba7afaa27bb69f2d194aa0d545cec62120a873757a2a708519d2c82d2b8a0d528a19a1d795ba1702d4e2ca0215e');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\xb80cb32599ed84e8973e6925fbab9367bd2c04de4701dcacca9b70c39313d368', '\x942ce5d78ddc9ffbf70c0a88b44b7b7ee00d53ce7b3dc6e582b0b5f1cd5185b0', '\x666d10971570dc712b9f968921a729452ec55583f5215f0170702dd1a47fc3c3095ac6bbd4c7469e3d6e4dfeb18dd379fd68c55b4739ecdb1904b839aca6630774ab1d276c10398e2a8950942501bcae89eda7c03fcd98c068eeed2700942bb429de592ed010c479e46538e2ad4f0664828681f6762507f3bc7562c270e52ae588c86399494f87a227458d1e43fc0ba8571e');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x99215aa30f442d454c8ce0b214c81713787a122f68e64cf640aa2636e233ee3c', '\xb80cb32599ed84e8973e6925fbab9367bd2c04de4701dcacca9b70c39313d368', '\xb45ea7ce22fa4f43356d3334151a59d16b9f1401def8f6b0d4dcb2227763eebe40aa20bd161bd284b9325e95cea2b5d5a030427239b0093f77bc11eabf8e03aab83982a0500d1d278a82ec329700b83b103637f470ab9fafae5071677749249527d5114a278c9b837083ece690f9f7dbe4e1c0339b948fb8794aff79c3f4b4574090497fb13b2f8e0767dd20c38bf19499b6b0fe62b5312b2855603ddad27580ea5292603b3e0267e00f32603996e5bb2d');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\xf51c67b16af80025f5084439258ff25d5cecfedcbdd1886b3bf15fe51ecb8a04', '\x99215aa30f442d454c8ce0b214c81713787a122f68e64cf640aa2636e233ee3c', '\xd6056fd688c984987137a72a45ee7468735d8f554e56d8d9698e9e45e282aaf7ef188ee4f799202f0129cb57e3f7578a683a568fa18c4c18af7a7b3b97dd0c1797d1b2753c02a9af7cbf7ff6795b1b5915a1d1882773aaa8c5432c8e9e6a157ca2652e9be06aa8ca2740cca8e6ca45753299dc091b3af8d840af6f69649e432f612bfc2f4a004c326592f78f947db07db76c0671a33e58f95b150175d64550624924e99f095087251a63787603');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\xe564c5d3b33d47654f43df11f5f0a7068ec966532641ca35350c19bd9744f641', '\xf51c67b16af80025f5084439258ff25d5cecfedcbdd1886b3bf15fe51ecb8a04', '\xfb35f676561684568e747cd22df9c296ab2d411b17a2c4a2402852d128a0a5bc79246ca1374802e06f741ecd7581c3ca61390dcda85bf3ba787b681dbb719ead7fcc216448cb09f8b47024579e84ca5b9f62adc9a9d4aea9286fc1efab6f92f48a9fbe57a1179a140ab49bf6322c610fcfec13d96f869271b205d5608487a4ef3c046972d00f1da468e46fbd8691deba6e4453');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x9653adcfa323356e6b8c97d323dd08657661ecf38afa7fb029e20da92174763e', '\xe564c5d3b33d47654f43df11f5f0a7068ec966532641ca35350c19bd9744f641', '\xe7b36fe6acb17174944731d77a31fd38161e2426f468222d589a881e3a3bf989106a6dbb33bc9f3765b2ea3950bc67fc0da3c061d920d1a9dd9020854ab8919773c3479ad6b91693d242c887d9ee98292a4095cee90ed2a0a28eab2b1b1979c2712b121cda451c340043');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x3e52f2ba29db3e673579e97a98b76e1e9d585a13781931254ce8f62f774d6873', '\x9653adcfa323356e6b8c97d323dd08657661ecf38afa7fb029e20da92174763e', '\xc12ae2d778415d137f4fdcaa86d202d6299f2017c2fdeb16d1eb6ab1515597815d3af66018d462126298d0b665d60fc3c6d7e089fcb705f14dc5b047aa6a75a4c574020ab68eb41ca77bd21fd7dae7cf52431a6b6d1605e800633d11d8fdfa736aee9743d39a4589d08adc442cba03ded96c656de04036097a6df49718381d1fcca2326afa8c9a68db95ca4d710de0746e4576a0018fbfd77c');
INSERT INTO public.agent_runtime_pieces VALUES (3, '\x2cd14dc470321c452a4c7e32ca8ba7823d1941841c526dcdf4d6e995336cbeec', NULL, '\x592730ac194b97940b52dba449b06682cbfea1e8e25f1b3cdb40bc61c4c0a6878c7a88036d9a0eb96f4ae89f693d90372b62398c8b276f7347df4f404e9933decb7e9ec5b217035825f3aa21908946001c2388e0298783fc896c68d27e01bd238b6d710d17eb6e');
INSERT INTO public.agent_runtime_pieces VALUES (3, '\x5374fb006cd7bd50be76609fb430f6d20a52fbf70fbcdf7b5cfd4f8ae0cddd44', '\x2cd14dc470321c452a4c7e32ca8ba7823d1941841c526dcdf4d6e995336cbeec', '\x87b30495a38529b003c57e73f8c185025a7c781a24b121fdffb281adbd196ed77ddfcbb7f90f10371e7a3e59159412435b214513f343bab90211742a13f7f32c65c2dc910e386aa32ca328eb6df5aca8e7a7d7a733793b0215550c06abe88c3eb6c82cf467cf492fe19fd3ba2bc658865ffb8d1354a6edda73cfd0104412f6b438a11f159b9619626ac0d4be0c3c0bc123036fe7c152d165ce70df');
INSERT INTO public.agent_runtime_pieces VALUES (3, '\xfb1113a27ce197eb910d1eef6d87c3c2a16aa29a40f22880ba09ecf9c742ead7', NULL, '\xfd3a6a135b684815508b454a8b485868e0f26c1f46bbd328191a4fe5e7dda66b30724a24561b2bfdea01a3f6440bd2aca98b55fae97086f551b84fb1cabebe38a32fe86886c5120768');
INSERT INTO public.agent_runtime_pieces VALUES (3, '\x24f58613ce2860c996014ef2a38e34ceed96d88adb6dc35ef657a8fa094ad8c7', '\x5374fb006cd7bd50be76609fb430f6d20a52fbf70fbcdf7b5cfd4f8ae0cddd44', '\xddf0c5e5056203bbf030e8912d6c6f00aed272f22ba0e5f183fb90e1a0f6dc98255ce0eb7d2b2e66128c3db5980e33a7843dc1499fcf118d3ad53447961f7ef886bcfe84a76418bc8b2468eb05e185c2bb6a6d5e2ccaaf22a09a0f6eb2f39b806dd404912f36145a3ef4c61db61ce93bdfba59cf4dac04fc13fbda0359144b99b57b3f0e84fd8427b3f6d54143eb6d4ff1b2');
INSERT INTO public.agent_runtime_pieces VALUES (3, '\x97fdb6dbe26750ae29f1b82ba6e66f5279bcfdffb57e64024297f6e3fea9647d', '\x24f58613ce2860c996014ef2a38e34ceed96d88adb6dc35ef657a8fa094ad8c7', '\xde4c76a677540c2c28a297e03087b5490b2bba28eee89038ea11190bb225554c242d51b05174f4e7bcae2d105f16a48386dbbc2730268b4c88874ab3a39007d83a81638defcce370b6dfd172a4b1bfb76337b5ca79876d3deda5b4e27f440ee5f454f1da7323804a390f28a2143cbf547e11c4cc94d3e7de3fe0d0dc79898efd852e2e88a268c2b487c6c7e78c6afb47fc08f18df0b67d8431ae74f59132c715b3a1b260f48150869f97d545046ced054b2db1');
INSERT INTO public.agent_runtime_pieces VALUES (4, '\x82c5f51b55f19c220d84de141399f70561bbd74d3dd57da0e139cf60ca12e3c9', NULL, '\x9d67723c8c772f94d71d6057daf4a8aabc346b1307d422766b6e742eb82002a738d1e2a32389909309854c7170f654d7c1caffca5658c055758ee067b505cb6185ea85f915ade6ffeef01f2645f15cfcc9fe61da8a7e3baa4eb0fc63673b37487268c2c4c0b81d');
INSERT INTO public.agent_runtime_pieces VALUES (4, '\x24f1ab73bce0e3208269238a6a070feda60dfc7862db649a5f5e9bf63c218a2b', '\x82c5f51b55f19c220d84de141399f70561bbd74d3dd57da0e139cf60ca12e3c9', '\xe2b22117b88b529642d7acc6b9aa6425b3bf5ed6c0acab2bbef7a1f9af40b514ac1f2d0eca084c1ebb757e35438237b6374adb94af2ebabdde7889d7b55504e88d77e96ddc254f991009d9375a5be29d006c75d7c438c894093ceff7b8c71783ec7b145cd37d014e0c89a1f797b0e968777b996e71e6935741c5d5808d731f15561f1ff026e7836ef337dc702a86e46a222572b1ae405afb7852ec');
INSERT INTO public.agent_runtime_pieces VALUES (4, '\xfb1113a27ce197eb910d1eef6d87c3c2a16aa29a40f22880ba09ecf9c742ead7', NULL, '\xea89691304a647f26a09afdda604152400919d77d0ee2a88cc271e9588cb48c967ddb40dc73284b5a659897251b887ff8823aa52b521f2b94b9faaee67fd92887f555566fb158b7da1');
INSERT INTO public.agent_runtime_pieces VALUES (4, '\xebfab7a9b3f244a9de51fedf0d22aed931b843bdd310fe2a7e15f1046bef31b3', '\x24f1ab73bce0e3208269238a6a070feda60dfc7862db649a5f5e9bf63c218a2b', '\x87952dcffc593881b4430e44e8e807d40fd5fb94dad361e730da99dbf198fe799c926c2b2731335fd8dc06b1eb60685c4aafe7fd34104ea2ef2d58038c991d3b4617dc583fc6a9e280ab138a21319fba4980ae4f85acedd34c789ca479ad4a3ae2ec781692b7df9aa15bd667ab754d1fd250286cb0878fac4dad04b5c6a4bb11f6937cfc7029e7fd5361ead031c830a384b6');
INSERT INTO public.agent_runtime_pieces VALUES (4, '\xd6fea4bf1cd6cdbe9aabdc7db7f9486462b54a047fd8e79b27b09a7a47e62da7', '\xebfab7a9b3f244a9de51fedf0d22aed931b843bdd310fe2a7e15f1046bef31b3', '\xc0566350378549fbca83e0f7b0f38ca23f8b396989783910940b00d333bd2fd9cc40108fb5d9c0c84fa7cd06919836a8dc4e61305530a77689afd9ec76d9adf10c551b3db9f8ae1511373c3cfc8cffa67355827089a9189fdfe270890a4493a012bf2bef637281c049855f62bc8bff18ff04b3128372cc9d468a9441c1966ebc6170f34cbb71021fa046cd721284ad4d71dc5949ac0773ff7d869f392d5019ff332b8890678ba622d04ce15f59d5cba685123c');
INSERT INTO public.agent_runtime_pieces VALUES (5, '\x942ce5d78ddc9ffbf70c0a88b44b7b7ee00d53ce7b3dc6e582b0b5f1cd5185b0', '\xa674b70735694be4f37b54f6453e50f9d91efc3e1bb79cd05f421447fce45111', '\x03e4d6dd078d3c6146d14e8e4e426a325a56d324522dff3d495927bcc583b1911961d4f9a42bdf2dde6ec1d3e3fd67525e0db94833b0695348665d79b01c1f8bd9e6edec33250744767225595882eba25857bf3a7fed394cf788c7101130ae3542546e177a20773d6141a5b846784c529ca959640418c90852d0392c8349192e114481c2f8ddd5f42ffa1f15b2660e2301b2ac4ab521aaab5f1d7368');
INSERT INTO public.agent_runtime_pieces VALUES (5, '\xa674b70735694be4f37b54f6453e50f9d91efc3e1bb79cd05f421447fce45111', NULL, '\x013583273c0ed385ccb79694c269ea235607cc634e5ad480c9add181c7203f934c559dc9a16b2439026853e5b9040c36c2b369702fd9e5fce16246625687872f94cc5869e368db5e4d55d47e28cc3ce2e146809a8bb05a7e1adf6cdd4b0d27f80d4e4f31');
INSERT INTO public.agent_runtime_pieces VALUES (5, '\xb80cb32599ed84e8973e6925fbab9367bd2c04de4701dcacca9b70c39313d368', '\x942ce5d78ddc9ffbf70c0a88b44b7b7ee00d53ce7b3dc6e582b0b5f1cd5185b0', '\xd7a374fa5542697bb91a09520f4f192c44e149323bad684500b62dee6f34d5a5017dab31ba55b6623df3bac6b44a85cdad96058e9f2a74bb1efacfa6400aef0ad50f38524bf052eb721ecc012d8a1358b68ebd78ea1259009ab4b2edfeb34891954d6209cf62925ad035f33a7f7c24994bc452b6519bc1494b3a10925785edb705c25836c2041059e1eb4f4535225e5a3de7');
INSERT INTO public.agent_runtime_pieces VALUES (5, '\xfb1113a27ce197eb910d1eef6d87c3c2a16aa29a40f22880ba09ecf9c742ead7', NULL, '\x326b58dc642c9454031c9f098c928523590746038eda5601761a4f7fceb85f40efc2cba38f9f54b1d5069cf519384defaf47b78884fcce38ba08a28f4b840dc4bab016913885f264ba');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\xa674b70735694be4f37b54f6453e50f9d91efc3e1bb79cd05f421447fce45111', NULL, '\x595e73c37dc4be2eb8869abf72655d24f6e2def4f86c5f8e5580532c48aad643f8c069c72f56b21d20ddacb18497e5d61aa238152c738ba2daecade1df9eaac1fcf39df7b1a3346f54e6a4167681cacadff1e2a233d23f73d50eece34f7ab0f58bb98373');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\xb93aa30f4e64b52dc52bdd2bd2112087c3dc088e0b42a5c1f8bc876faaf26f03', '\xa674b70735694be4f37b54f6453e50f9d91efc3e1bb79cd05f421447fce45111', '\x3d3c5fb2b8ae06e4f065aac8c1b1f3729b9645c422844b46658584ef644ecec78a48f79d4462482fdf77b47ee6575c758968a26291fb25465e7f207e2a3358a1a41d1b2643a5978d16c1d9f848bcb2c3c41bcf33d6ae89fd5dd256d4189e77b67680d0d11c60c3addd21e78162d4d270124bf1655cfde9518eb299d7de1e2f36b949aa2e2d4c3d75dd069a52eb10c253c2968f79ed0f6325f1eec0');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\xfb1113a27ce197eb910d1eef6d87c3c2a16aa29a40f22880ba09ecf9c742ead7', NULL, '\x5cb0ad05d7c2cb50750b889fd8e0310c66b9a30478376a9edb8c3e0dbde7aa597fe019a9bb463b3af644c83bdd1920ee207c36cadc080c49e362670008f5977add6819bd265fb4af39');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\xe468f4017a15a8339e355666ec9a2fa2092d3f463254a7d256a9426216b2a046', '\xb93aa30f4e64b52dc52bdd2bd2112087c3dc088e0b42a5c1f8bc876faaf26f03', '\x27d2d1318a79c617819d1528dfc8c3048ed404880d88ccd1478f23143140536725b85f04a5407802cfcd379fcccb930ea99294877eafe0ff9cfa7cc65777845f85c10c89a756e97ec8ca4189dc93c869c3acd2eaf41be7e570395f36cf991719c5827471eda95f335e88f6c13268a20ad075f8babf127fb32ec30b3887947b0652e27048294b09fc9385315b3ac1e4d23c2c');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\x043a557d9c3b5100399bb5414de6dde38758970ce9ed7de68d0744d00069a6ff', '\xe468f4017a15a8339e355666ec9a2fa2092d3f463254a7d256a9426216b2a046', '\xca1cdcdcaa51048520e229b9881f91cea0b35457fa620f84de79ff43b5aef3eb5fe36531f7c32f8bdd35737426d3e3d37200313531af81916af65bb81ce6fd726cc7b7ed778bd0698fa559955d7130dc873931c4ed6e44e1f4e97652630051607ba6e32fb7cf0c427e64b2423de9761b278eebcbdeec1786ffcca52c4b2d2ff3d108496c82a1326ea94dbc7586aefe1b2d7e70620aded6af07e390b3401cd62cc06ca49cd64fb2f022623ae7a13c213607');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\xd5fd92a6fa3037703fe666c2ea6ae31f425a5a28e07dfc823b2e42729025497a', '\x043a557d9c3b5100399bb5414de6dde38758970ce9ed7de68d0744d00069a6ff', '\xcd2064df82e2acc03263eb8e26214fc6b5e458892ab3fdf6985fdf21cbc1a77eb4c908aced93f0138912bf51e6b31e2cfef3ed839eb8f3c5601d530fe8fd4c5df937b740411d7a52d101b616bad55d3dfc398dbcbbb26e5227d3c374a39d06ae9438d62dd9a37a97b70dd5e3786d5204538576db76e809c7fe099274e70960c26a0519be112a3dbb7a4e6a6b5487abfb7095b089731f68ecbb68c5076a0ebcc038f60dab5e6a31986240db14b59c');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\x34101c7bc7e36bc434266dc1601b3fd9120afe0a711ead2b3e17329248689f16', '\xd5fd92a6fa3037703fe666c2ea6ae31f425a5a28e07dfc823b2e42729025497a', '\x28c0923017dc16c54346df3f007573783e6167aad4a92022b27836633948139e605ee215f837033b35cf62a1f592e9c0e953bb7491ce71acc588190e4966ec26e00611896bd47880cb39a4899195dd6892e34edb5bd6952c197bc9943a0addea87f30cd9d236b007d11a6f9735e56e51d755ab29d46470c528ade55b669ca50f117b46e85d9708f87a6890bbfac4f2a29230a3');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\xdf34e47e67e940572fde0424fd025217fde936a9635ab8907098d39a68143729', '\x34101c7bc7e36bc434266dc1601b3fd9120afe0a711ead2b3e17329248689f16', '\xc18434062c3ea71581800188d42bae138c6867301526c3cccc88895c9c4488e4ee6007aa28291b71caf1d934c3ed944ea0cb6f5fb56fef2c725413961577218b20e80da3e420f8bf5c135c21d0af9774566fe30d99081e35be9a31e1f299a4b2b6d32bcfdd3f31a01208');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\xfea193ce1502ab46a68875bbea02bf079e34560176bf6e915fcae108e850a4b7', '\xdf34e47e67e940572fde0424fd025217fde936a9635ab8907098d39a68143729', '\xcd3af15d0f4d78c4bbee12543a432a96509e841145588e7e4a94ef92ef5718ba2737246e09a4d4b02f47b59d3aed83a405cccc1701f7264b3ec0ed012609ac947e56342f5ee5ff9c99d2a3283ceb1cb011bd9a8977fcae32716cd77309596029aa3d809addb22bed40781b59b3f6caac318960bdd53b33a467894e547ffeae27c72eac8b1a13ba930c45e79de0fcfb1f43af5af75c2a639407');
INSERT INTO public.agent_runtime_pieces VALUES (11, '\x884f45a13087d4b8ae6f592555ad395a2e90d53f2e71bec4d84713e6afa02ca9', NULL, '\xbf9346f463d08d5d4942e514f648e9a79fcbbd4472170b39ba4a91b33bbdd484448940ba9904db6f7391c17e0e5a0a97e839a1b556e9129f144d5b9de78e8db7dcdcb8717d63ad0c64d4a35322f94db8242255f4b297b2be9f7747cd29a0e79e138403ebf2f519');
INSERT INTO public.agent_runtime_pieces VALUES (11, '\x028626a7487507c4be022a8780a9335dd21a165dcfada0051f311c1eb520a05a', '\x884f45a13087d4b8ae6f592555ad395a2e90d53f2e71bec4d84713e6afa02ca9', '\xf4ac75d8e23611d9168d9e0189afc0bbe15c01c78a9f95458be63714c6a65c5763638188f86f34c901649d666c4db90e6ea693d37d471aa9d51a2be3c9c30716f4378d9944d8f0d093e9b9041e31b67721bd9619da42372a4297552199428f6ee753a9ff1f89781e0ac0626d3c98074577a1a8f3a278f28852d8d71e1c7e5591f4f6f9b212e9ed8c08feec199e6d8bbcecbc5ade46513dc9cc9aee');
INSERT INTO public.agent_runtime_pieces VALUES (11, '\xfb1113a27ce197eb910d1eef6d87c3c2a16aa29a40f22880ba09ecf9c742ead7', NULL, '\x328fb85c87a35c80c990090507faca8fb0d1c854e07e5950ad4f2fcd717395786f452baf593799179d60b52e4cf608c69c5cbe39002589b5da622eba18d1a89de71f29b56e11d896bc');
INSERT INTO public.agent_runtime_pieces VALUES (11, '\xe48f62e758043482857cb7889a49a9cc249f65d15e303d32d7a6be8465a933de', '\x028626a7487507c4be022a8780a9335dd21a165dcfada0051f311c1eb520a05a', '\xe2f62f26f93b5a763b58fafc0e1e5cea4b70f12d35c368fbfaa7256a3a4c3d0020c738b2993f686f0ab284a5278c771fbf0a2f2f0e6bc544e19ba5129d74215d37778ca0225902fe4225947a65aeb30c5e1339f771280272368ce7655823502817d845afa8061b7d5a2e06102d172884286952e76d8595d9117022e4ac641fa4dba7aae19577c893b099dd256092317ac74c');
INSERT INTO public.agent_runtime_pieces VALUES (11, '\xe80e027e0dfe39ce06c68ed90db6f15a7aa823e9eac751184a2f6f1bd4ac832d', '\xe48f62e758043482857cb7889a49a9cc249f65d15e303d32d7a6be8465a933de', '\x0e90f87fc245097ff652f1d4a083e4e8d140a29210d71fb7aed2e7283d047e5e5dbebfa57b0dee137412411ae500c18404068a297e999c5ed368538c59f5ab1c999e393728e0f53e4934655605a3267e662c16fd5e44f7145a2af2992ad3463ff26bf7bc1d3ca7a4a08627aae3648df83db4f48b46f062f761c09f8b107af05f9c9cc80bcd56f383def63bac563c59a7ee3ca93a385cb287c97a57ee605051a56c19d16e296182476c10a66d85f74e0d2bc1ac');
INSERT INTO public.agent_runtime_recordings VALUES (6, '\x6cd76f607f53e1da6f5ada46c2e0c205127a74b20fbb6f399c9aabbe8247bdfdeb75f20e6ebc37fb92bc273f3baea8f329a77204a61e0e238c493f5cceedc8d0c9448924e636cd737741c1bfa36a655de7f1c5d9aa02c1fa299e6a6c90c68ab333b0b9d0808a8b793f31f82a05288995bd891f09dde2eb133e10571cf4ded666beb12c34a00160a5a423b221f6574d008703f9f07875b745e01e3b03b3179c1b3b3467ae59e72ee3c3c836609913aa8ed5ac84df108b78f740dfefd2c72e28f3049f30960b662ed6182009c812a874d50bc72e553e780925fcc768e1ff9e51df23c417ba1f18e71b0f40d6c41e2d7f5624b777bf489b3f5a6edfa5');
INSERT INTO public.agent_runtime_runs VALUES (3, 'agent', 'waiting', NULL, NULL, 'admin', 1, 1, '79a6cab8b98b496191c9a12c617b1f4a', '|1|', 30, false, false, 0, 854, 44, 2, 1798706113.892126, 1798706113.918059, NULL, '\x9daceb0c5e183139db78d05a6b68c6a77c8c21f4e62524ce854bf2b1aa7046f3951583fb898327bc6ed63b', NULL, 0, 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (11, 'agent', 'running', NULL, NULL, 'operator', 1, 1, 'd207396e1dca4a51b6b1877eb8ef03ef', '|1|', 0.1, false, false, 0, 854, 44, 2, 1798706114.092581, 1798706114.113246, NULL, NULL, NULL, 0, 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (6, 'agent', 'completed', NULL, 'completed', 'operator', 2, 2, '933a643dca2f42e6a775e8b5206bca37', '|1|', 30, false, false, 0, 870, 5, 1, 1798706114.00006, 1798706114.046621, NULL, '\xa8879c98c112196b3b688c3b8e1dab229a6b735491ab2530be49f9fa717c57aee3921c24ae05464e10c48a', '\x98952039c226cc4f0bbc5a26bb06b0186905c992e3e6f8c1c91215953363e2684fda576faf9240e6392128cf284b5de7482f8440e2a9cfde39f0c9', 0, 0, 0, NULL, 0, 0, 1770, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (8, 'agent', 'queued', NULL, NULL, 'operator', 1, 0, '52a7892c02214d15a60af887b51d477c', '|1|', 30, false, true, 0, 0, 0, 0, 1798706114.050846, 1798706114.050848, NULL, NULL, NULL, 0, 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (4, 'agent', 'waiting', NULL, NULL, 'operator', 1, 1, 'bfbb495e685f4a4fbd85a8a0f64681bd', '|1|', 30, false, false, 0, 854, 44, 2, 1798706113.926374, 1798706113.945953, NULL, '\xc18807336dee67d0f8360c960311f0a081988f031d2061e21b3b688e6fc2df5e4b430d80db0d90029b4ea5', NULL, 0, 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (5, 'agent', 'stopped', NULL, NULL, 'operator', 1, 1, '', '', 30, false, false, 0, 0, 0, 0, 1798706113.977716, 1798706113.977716, NULL, '\x9262316729b6cfac6f1bd167a208474b9e1ab4aa2aba8a74caaa738be61f21cfabe6ffefaa32a3d8f920a9f7ada902c97d75b8b77665634af445ae4737af265a26e0c2e34215941f5dfab97c1be75e3d5f', NULL, 0, 0, 0, NULL, 0, 0, 0, 0, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (1, 'agent', 'completed', NULL, NULL, 'operator', 2, 2, '2b45fb9e54274883b64ecf2202202035', '|1|', 30, false, false, 0, 870, 5, 1, 1798706113.78037, 1798706113.887637, NULL, '\x3beeec6ca401a13f8e5fcd56a6650b65e243663ed47e958c3faebba1151e8398297d2e0c382361e36c59e9', '\x264e4e01825973a744d536ace2c367362c6f59217af164c4df4d556d58ecfd2f52087c2fb9b4fc332b588ac251e476763c596e174da68b56733414', 0, 0, 0, NULL, 0, 0, 1770, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (9, 'workflow', 'waiting', NULL, NULL, 'operator', 1, 1, '16265558b0574d998c0a433362bf7a2b', '|1|', 30, false, false, 0, 0, 0, 0, 1798706114.057425, 1798706114.083127, NULL, '\xc533056f7931c995de48701ce43b7294373a148d895bcbb37d80b9939870ab99f0b699fff845b74951cfee', NULL, 0, 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_threads VALUES (1, 'completed', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (3, 'waiting', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (4, 'decided', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (5, 'forked', 0, '72d8560ab6164274ab483eaf981cf874');
INSERT INTO public.agent_runtime_threads VALUES (6, 'replayed', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (8, 'queued', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (9, 'workflow', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (10, 'default', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (11, 'crashed', 0, NULL);
INSERT INTO public.agent_runtime_turns VALUES (1, 1, 'operator', 'r1', '\x4e73d1db6810b1833936bb69cd2f9116bc2d22c09f4749ae94357a0b33308a23b3', '\x027f5873fe8e31e41ae7a5ebd0559d6d3b778163d8b91bbce749f69220b8260cb170f541143d9526367a3277dfa9414c33cb95b3c2a25214e562dd9a8181f4f1bc70c48892e649c1afa38b6036022d3c7b2379060799d5e942de4b8de2f728fab3de4f9a06bac03b', '\x4c1daf2b12af99255e5ba604c671255eb193f81cdb56d7fd586f1fd15ae87170443f5ef5639e949fdf6b275c6dea9991d98ccba8dcd104', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (1, 2, 'operator', NULL, '\x96a50a2cc11ac36ce47bc956d5ee7da88b59e299dd4443f26acf7b1c3d39e91366', '\x9802551a23d5a8f2cfc636439f3502960204ced252b6f04718bf60da0195151db4bbea76357718c5b9d51093b6c2896c43501775db91581de718f673877aeb445ced1e62a89b6aa3db58b93662325dec9017294738281f434364b1841eb949afeaafa2ac240319974477', '\x77032c27bf649905ce7bdc65ae5b346e397e5af61e3c400153690423c5bae28306870f2dbcd63f7a7bb32db85d7f14495c87b771ceb735', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (3, 1, 'admin', NULL, '\x15f7720c6ad2d13b8f724e4a7d9c18f4072030a95a865310eaa8ad218b407932e9', '\xf5cc8035df14ca9314805e85b40459e3a3f4f0d2fbefc48be0accafc1254da9b9fd232349d256c7a422e9e28b4f75b31e15d604434c3eb2d27b58c8cf7248367a38efebb7f2415e1d934633d6fce893c638a82226d20ddd28b88815b361ed58009694fd1e10404eb0c84', '\xb39914a5194612451efe8f00a1ce593ef73610b078ebcc67038bcbc1a4a16edd1a63ddd9d3a7ed079e9c16', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (4, 1, 'operator', NULL, '\x15f7720c6ad2d13b8f724e4a7d9c18f4072030a95a865310eaa8ad218b407932e9', '\xcd60da20fcb20d03451ca8411e57f609a7022c542c2ecbfd300d1f5a084b47aa204f7435ac6c2d5a2205a2d3bb9b799876da804cf9ba5bb121512a38f66163c92d8ad7f84f84263811752b86f6fd1bf4a1cbf311b1eb22520ca01d92349e6b22c98d6e8004ec2ee9522a', '\x59facef735d984d609a24c5093d719b49573d2160b90806ca7442b0b3205a983cfc356f761eb8a3f63e552', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (5, 1, 'operator', 'r1', '\x4e73d1db6810b1833936bb69cd2f9116bc2d22c09f4749ae94357a0b33308a23b3', '\x2aad4cdc4875841fc201f5ad8197e6dd4abe1487174d6a0a0ff55c4f6663bb6cc0454c4baac3ebc69329c1331b94350f166c097e584388f460d49221595b2f582bb58daa8a97951a55b830f87251c586a90b0e2c90d509d920bf9454c0e150498760e43e58f48a9c', '\x6f99e5c9aba98e40179019c0474b948361d0dca434c20e1b774954b0f7693e8868fcbf6d8f47feb881c3d32aab70ebd0ed47196ca9998c', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (6, 1, 'operator', NULL, '\x867f455368d0058fb98f9dd0ae985f405dda842b5f8cd0776c21c45dbfd5190585', '\x6d3111c129ab8f878451c0d0453238f0e5d99fa17bcc0343d80b5bc1de560fd79189b29a9b99f3b93f21b41bfe03294b8d5d3b3bccaba5c8786ff475f097c321087cdf26858e4b06e50818017608d8f2f8c7d6b13cadbd8f724c5c712be73bb6cd2dcdaaedd820e3', '\xc71e3965ab4c1e7e66e19bc41bf6228610ecef5a1e636eefdc3db5d2cefeff8d39d46b61b2215217b89af65501eea94d5da408f8f298ce', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (6, 2, 'operator', NULL, '\x479b245e53c4e9faf9dceb89765f47214aa4a8b0f381be6975c52ef8b125faa3f7', '\xf79483d5f26ab5f1a588826d5ad5f7cdd76e91614108cb014a47961dc86b490d37395e510a27217ab926f95e65bc9f2bec0eb5027531c64bd85099ce2e45a73723f1bff1dcae7a4fafbc736766917df1eaa78d6c4b1a926fa073defc87215e3d1335d65acd64b5b33a6f', '\xa185bc1b7d78125867b9ff3a94c4a9dd5b30afaa3e534c905436d984fab999d629e5a7ee7b4a5def503144e86756969c161484e2704494', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (8, 1, 'operator', '7ee775355f5b4e9ea606f1980defb05a', '\x9bd7f135a85cfa97336b3a6780449e5bea75f0e8e925463fa731824dd8022c6b04', '\x43700409a21b20201ff08710f1b94661c86f886c29795e97300e9a21f66a3eb5377d8bb5081b26ec6e530f3e6cc8726198eb3b70b1aeb2169bdb01b51015f5fcdd556b8f7e99abbda47ab4b2ae5610b31ec9a119be2b17df3875f82e060be37d566c110d1a940d1298', '\x81869b5b986d545691898313961995bbfe681c0593e476d6daa9b2b6ef0c1d77e4735d8ff758493c89a3e0', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (9, 1, 'operator', NULL, '\x786f861a20967d2dfbade14e76e666592776aa137872edc23aa1dd21981e97f347', '\x0d2e33c5ea90a9f7e28399c12eb2c5c7ea37d9843d02bfe27ea2b18463b10e3e85213dceee96e1650064c427e39b37a0254b', '\xe0c8395d41cca8655ff4260c94e82ae8014b6ff940b20b2dabf196ff73e8d3c19d4f47c91b6a905cf7c905', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (11, 1, 'operator', NULL, '\x067cde85ab4a4b748e14689c7c703d25e28c5489792cc13f5866dba2d820fc577a', '\x03d676b133abdc3f199b6de9dc80d146014119f4408ca9bb4bc548d04b6cf93f89ce438a8eb4cbea5a3b0f4abb537a0dc56b3942fa05d722b12581f86aed1d7bfde3b6ae76cbd081373e3272074b33551344770ce069b853ab8aa004d63a86c2ce51b2bc60ac18456fb8', '\x300d923430883456d66f97b272f4f81ea28ba1b2284e829c23286c9557aad1d0c2411a1928b58123758eba', NULL, NULL);
INSERT INTO public.agent_runtime_writes VALUES (1, 1, '', '\x751f204f5192ee62f4bfff6a95ff05a74c', '\x1be7a124ee231ebd45af86f78f36ebba8455a25f6a812f6d45269a66b589309b1326714414dba8ad45da0def2d27a38cf458d60d01786eff0718bc7a71b8fd50d76b183b5ce264b67110f4fd82fd60bcc3a7d5a4ba56b2040df56ce0605d15b4c62532fae5d0e8d87c81be936405037d5ecebb149660ac3ad24c93abfc4f9955608f4639d65c9f0805ca43');
INSERT INTO public.agent_runtime_writes VALUES (2, 1, '', '\x751f204f5192fc6df88000b9b94f5e9cd5', '\x3f49931d4b6a9f611aec6cce13bbae36e85c3c840426a82a93a4de141642caf991dae4aa4fd1e12c0dee04ea4a5aadab164ca8d4be6decf6cc452a64ff992c384b2ad67187a0ca13ca950530221d289f1dd2ecafff25c00e1ff379ad9ebc22bbd67b8b8bbe7dff94623025135462552a2cbdf50336c4feb839ef');
INSERT INTO public.agent_runtime_writes VALUES (3, 1, '', '\x751f204f51931c67328001052ae8418649', '\x21ea999f2ab985e83ca7c4ad426f43645a372a1f9d6f788a4c5fae8ed4d0e996eee0a4de9ed8ee7bec3522534f3ec149ce4d599e61d036ef2de6eeb3499517394af365942da3b3a50c365260afc1aa38f392849b342854');
INSERT INTO public.agent_runtime_writes VALUES (4, 1, '', '\x751f204f51934463fd80026e6b51dbbac3', '\xe029abbd2a04299496daf237f1d0740d731a1090e576594a588a8404e23b64b208d0c20a14cac65f8358398ed3b1f21b05fae84198ce87d3948a3fc3441c7af140dd87ddd7dec6e73601984bc6b43a3ddd8f4b30c760ec7d23a31cdc15c248168992e1932cd937f4d7d8ab9282503afe8cb0a002e477e9772c6b2fd8d6adcaccc26a849639556b50103f248529854fd1da2a13db4d3122e37c8f43c647713a9442578588a6bc9429aad34a0f12e332bd53a9facadde7a8b798fd5d6d5da1dfa3ce4226ca0c2f2319bc21c71c32898f9b7b8874404d4ceded');
INSERT INTO public.agent_runtime_writes VALUES (5, 1, '', '\x751f204f51934c63ca80033b05639e639f', '\x7db63da9a571f258b2272fa7db6c37c77b1b9d2cf1ba939c7e4f8c88a746f1604ff6292fe28cd7a1fd37e05e7b8ec6b0ce78e52f28aed07a1feb266034d7e42305e285c971aa6b4162ac329d65fb4e47c331c65347037b1674e7250611c5b4974617b70da8ff6517cb2dd16c6f4b02f7afb53a3ca2813e0861ff3ad23f8c4863fb690be3ea2e4db76ae365ca4585da43c626dc7423878a12d41abea7b465b4dbb3f05afb6ef087146ddff07f4083f962e7402744d09a1164a7661aed4d35b2ab100a11fca26a5a641e');
INSERT INTO public.agent_runtime_writes VALUES (6, 1, '', '\x751f204f5193646be380043fcc81a0461a', '\x37af17769a5825b84173e6c3594d755edcc81f01f5692202aef02f89f9978d5f811ef91a2c7b549bc81b5ce2fb7b0bc5942ee4c38c5bd3eb6b774ce06bd5a33d0db57f4907823ab7b0735517c97afcbe030f8d47955b628611936233b41df087c9a83c44c23bedaabb89ef35989a4b836216cd7501bdf8246239ffd8d736c63f179aa0793263d6a00ef3bcac1f7d2f1ca82f7c2fa385711203ef83f1152bdca2bc4151fcd48b1741');
INSERT INTO public.agent_runtime_writes VALUES (7, 1, '', '\x751f204f5193c861dc8006bd3fa37ca391', '\x332fb27b8338f6d8c83b7e78c641e79a90035c9e2037c423812dcc3db688316b468689c188940c60f08a5e97c50673065748bb0ed2c9f7f211466f865ee6cc218c1d192beacf5c0a8cc64415e75880085896cb6b0618c7fc99b7fdc898fa3794c9fc');
INSERT INTO public.agent_runtime_writes VALUES (8, 1, '', '\x751f204f5193cc6a7c8007cd033dc8d84b', '\x56615b7331f88fc0fe1f3ee4b6546cdfbfd8dcb7670476cce880d7fba00180bdf58aa5dd1491bc56868d1db0c80f172e2baafaae2522d5324cfdddf92fe749449be811d3741549caba4f4afe47d892b6af7d6f1667');
INSERT INTO public.agent_runtime_writes VALUES (9, 3, '', '\x751f204f5193eb62d4bfffddf2a00f7a47', '\x594c527dc24f4adc1e947bf88a0d88238150c88136cb535be52b6dd9fee4d089d41356b570a3fe81d1597d4705004b23b0e6e1eeccd7d28ab9c56a9c381d9d0542dc609cb3875bcb9159caee944c0ec9e31979c189d8c4e196e0686fef5c098cac8ecb8b939d566b2488d544ab710297706eaa30c6ac67d371c63a075ef815cfba18e6ae1159779d8da1dc3e38');
INSERT INTO public.agent_runtime_writes VALUES (10, 3, '', '\x751f204f5193ed6a4580002e7ad893aa39', '\x89bd3a1ed5c1f31b64d4fa4e07601e960b823d05702c3c379c3162eb89396c0343f71ff766320420b676425bd85df12f4a40bc851bb342e79cb7eb65fbec90c30269aec356720a085ff6aca6e7c112487a81daae8bf4ae7d0dadea12f8ff7058ab94a4b01d611464d55ab27796aec793e4cc2d4672d1881653f7');
INSERT INTO public.agent_runtime_writes VALUES (11, 3, '', '\x751f204f5193f5611c8001333610e92671', '\xbd04a2619e6bc3f8b9afd5353071fa7a9a5d1f49580ba34c417c7e115e9f27623616a47ba7456f1c5cc43c205e78a0ce3aa036d5d06ad17c9208ca1fd89bb069fe793851e64faab2f80357a5c72b2753ab9ecf32af92da');
INSERT INTO public.agent_runtime_writes VALUES (12, 3, '', '\x751f204f519401699780026586e1a95ef1', '\xde53a39f4deb2c207a3d3eb1e50af5e41f7f2ef533cb33e48b7f04292b37d95b2e947b40ad3c412fd9ed384166a9eb85bec27a7ca2f548016c4fe62a13c932e3510578b3e39300d913c8b2204c6a5df09fe6426bb29df7035cfe81b2ddaef62787a8bd982dd81a39b68a6eb3f9dc2c33ebc0a3fc2026a1facde3e9a4c8dc5d3da51f06df12d3b1065431bdc9e910deb47abc7a26200320a7cdbed87edf68cba30946aa0a9f84dbbff71d9aca881b0c749dfe68a50846601cd1d30b53e94f799ee1cd3c6f6a4035a407db8b7f036a209b0583414c6961ee778a58');
INSERT INTO public.agent_runtime_writes VALUES (13, 3, '', '\x751f204f5194076bcd800340cedcfece76', '\xb3287f61d8d2d0d0ee70d06a62ad743023a40fa6eb1abc25747433ed8df160ec65d6eef6505391f88a206f9549122cc128dbe1760ec73fc9ea7deb7d570f23bb5e006c8a0eafe7f0b2524fbc41e1716aabc40e724596660157f9daef48850625cbdd62e0c93f5bff55dde650a5d211063c8f4a02cdf24679e902fdd8c5bce66c76162803f0e36c237fadc83d75cce1dda7574c46b89f507b543700f287dc19c565b8de0e9ef72ca0cca325373d8a67813c3e50e1a59e175f905e671519d526493461d97b5ba70c438faefb0b56ceaca9b199472b049e6a1982b5c9ddad1b790af59b38436a5f480ef3074dc9a858d50a77aaeea8c3e77461362338f320b52e3eae3042d61646ac5691942a8466c0d5121935f8');
INSERT INTO public.agent_runtime_writes VALUES (14, 4, '', '\x751f204f51943e68fbbfff9de1eb41c10b', '\xf1d08209032c3d5b6e654c7477322b03185008f783bebb9354aa9b38d07b8b5aa46fd03188b0f68f3b503ff318f055e998d4838daa518cc9f078e01bbc77c2ebae7fc7db0adec5085e6bdd77d2822597adb7f4c6bc1d7224b94e55287641ac5834aa020552ce432b9c35fa62cc1e6edc7ee374fba0bfcb6b24b82a0705ffef56a8ff48b5dc2070a6061107f734');
INSERT INTO public.agent_runtime_writes VALUES (15, 4, '', '\x751f204f5194406eeb8000088c489fafdd', '\x7aecf55c1e1b952f76f9e5c0df294d659133e52ff092df4188c12d6a08d4fc1d3e741cef4cb3cf1deb4d9ee0e5c51ed0cb81181e3e80e8a793ff039470d56c776eacc20c4e113d7fc9e67ed05d7b68887f80296abd61bfcfc9488a55b8ebbb1580932268f8cbb2417314debbb7791eddfcf1642c4c31804ebd54');
INSERT INTO public.agent_runtime_writes VALUES (16, 4, '', '\x751f204f51944866548001a75b4fba1618', '\xfbfde9f180e07817861144c0dccffdeccbd31147798a8a9f0fc448a8bd945a3a5b08438ef8df487c46702c5683c44cb54b5fe9dfbbafa0baa87fc6d9cb20401b332c8aa31fbed5bba44ca35e5c6e70b8eacb994227b154');
INSERT INTO public.agent_runtime_writes VALUES (17, 4, '', '\x751f204f51945464718002bbca11d496d7', '\x17c20f383ce159314cea975f3242bddecae7f1dc1aa2f84271b3fce025662d585b9a53a3d74416483407908df243e6180112d750a84361a0d57a60fa143f363c24915220f4c4c36696d9168658030726afcbb2f801ca623c99e741225dae0574d742525fed1c364d35abdc25f10b249d7c209481b2040b638d1a9af5c2909f0dab0c070457ddc651a83bd13d9e0fc936e95cea026f1ab4caf963de52a74baaa94802e96092d5ecbd27082e622ce6afe238a44e9e82e05c2b383581b1dccdb93f5a4f20d318e5528445c5154bd7eccbca478d6c193185c12e8d14');
INSERT INTO public.agent_runtime_writes VALUES (18, 4, '', '\x751f204f51945a6c93800372f8896cf770', '\x818dd0a017381b00540a0c4c781df60f06f017ea1ec840200d4865f456f634172da3069268cfdd75d35c55a0118a5356d69eaee897b91c2e5e6aaf1c35acb27959abd2cf40d8b67df7210c19d31f18f18296788f218120a3162fe2f62d8f0d2537efeaffae0db85c75b91fa766f3e9c62dab5fdb5a11c6e6cc5c04f695ee4eedd2c835b878921eae02869365548e7c5c2a6bf8f43097d1f8f68b5b9322c5d0719f11fb2f5ba31eb4b9303e591af3ecc2b252d34a4bdfc7ed5125f6c5a9e4ffa2515bc311ab59d6a14f7d834d40de5ded5e12b4982e7266be43dc838465c7f9129f1c56864da9596bcc8edc90548f270e7d74a2e2ac1a5d4bec7065ccfb56f691387612d4a75d52f228b89fb9d2ca051ff37ead');
INSERT INTO public.agent_runtime_writes VALUES (19, 5, '', '\x751f204f5192ee62f4bfff6a95ff05a74c', '\x50ed8c328ea7d298c12d35838df0ddb9d1d6efc7c3addf2bfc099fcf7dd9a3e58b27dd85d635cbcb460e1c0ba3f9489ebd9c245acd5cb014871da99893d77b690d37a66df9416823ce2f0db1e804416ef72a8705162506cae27d3aabd678afa829c3a93aa72232571d5dbe390655381475ee6a05dadec6b36f18c23736b1d4eeeeb41f9332a2604f374e36');
INSERT INTO public.agent_runtime_writes VALUES (20, 5, '', '\x751f204f5192fc6df88000b9b94f5e9cd5', '\xf29423b2ba8c4d2088524515f903267a625012461de9d692ecfcbb2bd5ac01dbd7754a641fea97ceac2a2bead4ccf886ddfaf50927b280c5da1481f97929c60a896d35e07cdfad0ea96c31ade09960a9464491538eec6d02110fbdebc01a935f2ea9b158529e0862a024a69b1eaa247c70cdd560c60c6f6f4637');
INSERT INTO public.agent_runtime_writes VALUES (21, 5, '', '\x751f204f51931c67328001052ae8418649', '\xc672138d2fd71e0be947b15d8935ef42f14760c20ba0462aef4293054d1e6b4cf4394b577998302cbf4a37f576639dda2ec888ce74aeda84e442d65dcb8386d33278b231f11bb1b1637b5479eb5ba7fa8e4050ab288fa3');
INSERT INTO public.agent_runtime_writes VALUES (22, 6, '', '\x751f204f5194f86ccbbfff708787d28580', '\xc8e9aa4cb856b5392a9d99b07ed87e345bfe33ac052d3955784a2078c70db17dfd2e3e01c08f6ea9a997c14cfde1852423df12316a1c9b98b3cb12c4aa63f266ca4e1968c2a2f1a59f3615db1c04ed431695416fd021fcd55799f650328fcdbe65d6703e0fee2d6aecbdf125cf59fdc7838806c490614128c71e9b1e44b12cde278cfa950f4c983e4876a3');
INSERT INTO public.agent_runtime_writes VALUES (23, 6, '', '\x751f204f5194fb67a880001682462f01b1', '\x0c25ac9bcae95b15dd03985236769b1a2f62d01dcbd34dc15f55de0ed1ec92a008073efc98b68d2930f2e52fe83a9966644c719f43ab0f6163a113b7e4bbadd42e13727c82066d83efb556d1a0d68aea21050e46274dce9b8ee1184be1b7929875ea8b7874e1577a711cb3f52424627e1ca4ead93d8eb51e05c0');
INSERT INTO public.agent_runtime_writes VALUES (24, 6, '', '\x751f204f519503618680017ebc10826382', '\x3ab5f2e9ccfc81dedc76b55b3f6dc00ed0c6760eceb5a365e9c8a36b8d7916c6d31b6c54f8f6f8d2592d6b28989f680dae81f11527dc893868edf69cd851a591d77acdb231d2f164768b4f092f9976239400cb591724c5');
INSERT INTO public.agent_runtime_writes VALUES (25, 6, '', '\x751f204f51950d6115800201aa2267e22f', '\x2e13d7f5cd459bc3a7f842a82e4458596dea2e165b01948190f19fb874d1c4a98651ae72ef6f3754f8e07077de1e4e39df9c61d4a5076c6024a2dee3336855c0e0a46945034b335bc9abed8cc5ce5e0f45565ad3036c5d8f89ef028dd0219578062ec3ecb33edd506629aca9f7c51ab593c7af2c2d3d9420e149e59e3bd42d256ee37ec579dcca67d6b84f75c65f8d0502ca224cc61009575423783ad09cfbf9ca37d241f427750f37d357d76f5e8a0959e68d06b198c3e7767f756316b7e10904b463904a830917a04d95c5058264e6cb89932df1170c49');
INSERT INTO public.agent_runtime_writes VALUES (26, 6, '', '\x751f204f5195136f66800393a8a7e975ee', '\x09bd6b07d5e3698ff8a5da5cdc3cb9e04d439d3463c81688e4624009177064c88ff57ace5ed2e6d3bbf7578dc0ab209cb5234dbb81f6b57c49333b7d1c5c39283c305934144153e8a9bdcf58188e9fd49062f4a47fcdcf93df0f39bf1a5423ff8442bb0dc0c85ccdbd5b68051f6243929083a92fcab4a6be97324ae0c8a0cc54fda137640c02e9de630544273ad63363ac007c9dc873fb059d91fb016dd2de548817028d1dbb202e4ed7d765f170af7d85be082d956478aee4cf5b236430237ab8436965a3ce3be107');
INSERT INTO public.agent_runtime_writes VALUES (27, 6, '', '\x751f204f51951d6d5d8004bfad7be46fd0', '\xe829d076fb657e3787874775b8543923f966da7dc182f4b2992650a4d7184ba2ba8ce62dc2b9f854b1290908c420d4e15d3ea936c2748e150f65d2eba46f8a7eaa2f901caa1614546f498cf6075316222fb3e8c0839cb58ae74878472600ede56d3b5471f9c5def158fb43dd07f6ca5d8afb2583ead56ab84d28ee5f72b2a6005ab78873105eb6b1b854fee7e950b6af9654bf0a0057e7b3ded25fdadb0d84daa24546b19b7509c6');
INSERT INTO public.agent_runtime_writes VALUES (28, 6, '', '\x751f204f51954f623780064d2597085624', '\x56bcfa64c69759c76ed183711f17e407544ab4741a813fddb222a689685736cbef95555c173f61a255ff9774811aec3b6f5529e7a0f8c6e7bf633b9ba2cf13b1868bb71169942bd5fdaabcb9e66272ef05cd1137c2ae207176543ac60c7cb4d66481');
INSERT INTO public.agent_runtime_writes VALUES (29, 6, '', '\x751f204f5195516cad80078f8242026c5a', '\x36d44e5c3f62a3dbbd1d9914bbb9659385566772f7002cc03a24a2cdd3bf34f0f77a0e85d6baf9feb8127ffd3a9143543cf5972592ef36386fadd4a33e0c8a8fbad51fcde5b60cef39e3e96b48207e6c79513aca92');
INSERT INTO public.agent_runtime_writes VALUES (30, 9, '', '\x751f204f51957e6fd3bfffecaa9b009b93', '\x4d104993f7395efeb63a153de4aad99d9dfda9406d41e20d02fae10a94d578b0aa8c9a9e27b93c629fa44ab004dc976af50d6cea83ff036cee600311a03d44e09c59d7b193264d9b395f3eb13a1c4c2aa285a9ffac4920cca0b31e21886c20c66644');
INSERT INTO public.agent_runtime_writes VALUES (31, 9, '', '\x751f204f5195816b2080004baede1481e5', '\xe05c2a0f645531658ad048cc677b3d72de4b03f633c1697dd57908ff3ee25b62c1a80c6a73c98e90520979d1a81d7fe91233905db46ec9f40bfde3958446ded7dff80a9b50baff0fa706f2ac7c2c47e97244ba17441661800c9696311f057296cc527ce080bab54c6e97e117f9f00fcf85a0d51c0db59f07e9d6afc8125e40cf1172472c1b829d042cacea8760f5d7');
INSERT INTO public.agent_runtime_writes VALUES (32, 9, 'inner:336ce17c-add1-a182-6214-422e7d4c2345', '\x751f204f51959f6506bfff6cdda2dbdb97', '\xc851b72ce34c9a178bf865eeb9281ae43ca8c3a5386a7287f00a6b541e357f242b0809b4a90471f31f48d92324dc105afc2954b976aaa6e726de6b33c8883c81cd5e6490eb00b3f0ec592aa172fd2beb93414bc10ef100c0232486b8dd123f15f50f0d78396163d02384201da7d08282d68b8de5d26cc6e6397d54e18903e88274ac465c4ea9b81d30679934377b131d');
INSERT INTO public.agent_runtime_writes VALUES (33, 9, 'inner:336ce17c-add1-a182-6214-422e7d4c2345', '\x751f204f5195ac670480004f871365d619', '\x3f7d4f659be3edf2b8d331ae2f22dc692d82622304ccb6b1a8626545210c945b4c1c7ea9e691f5d7e8229137fbcdb0376b225612ed3438deeb2413aa6f3522f594f61f0b58622408987593e7df6c84e258c8bc74448b51ceb66ac3338db4c7b55cb301652530aa67dbddb91ac0f43843885151d1f531a940251c03662b1ef4519ad956e9730caccc87c5fe81f1c24ad57989684f2c3c792b55212d86637c2c827e8245e00d7f52092e');
INSERT INTO public.agent_runtime_writes VALUES (34, 9, '', '\x751f204f519598620b8001107840a3dc1f', '\xbd600352972625ac8bf36631372f62ccaff350c65f0db5022d339b97c9b4c32ba254c072506dc1c705c38e54fb66efe2ed15c31eeaf294833681ceb0d1e4b75740c6d8322ffeb0b811d6029717b7d5074cd884ae67dc0cf18832f9906c3e00af1e22fade1b2074c0865c78336734e8d5a4bcc2ce387bb7e374b46698515198e363c21fa7a6d3bbb0c7783ebfd85eed3ba6d3c668126c12d1a97cf6e804474cd3d3c323d497b5');
INSERT INTO public.agent_runtime_writes VALUES (35, 11, '', '\x751f204f5195d5602dbfffe4705189e009', '\x1ea34e5b582d75a0fb1d28c0103ae7c7fb677859f12f6049b2a68ba85a10c8749e6ddfb192b3a11d26d95869c92dc376502325e43cae869fdc2cadd4a63492063802d7e8433ff88591e63e1245cb41b2657a21d314113ff62ee00df55d992f0517cc6984766c8e95cb67951402c9ef20182e0f9aff5551394797ef4e2e1b94f5d79770bb35fa800b94c13b45a9');
INSERT INTO public.agent_runtime_writes VALUES (36, 11, '', '\x751f204f5195d763a18000e761a8426e4d', '\x0071f4cc473cf3c792173fd2d1a4ae0c072b282de4ebd0a001315f1c4ff6e69740f18127c4a2e8600705c7e2866472036cce68ce34e40d4709e4975417b0a1a2e4d9ed350fa085417ed377773fcfa6e465214e40ba8963040c9e215e7877e96432603b9da37c2e57da026f612cfce7c5ccace8c73c3484ec59d2');
INSERT INTO public.agent_runtime_writes VALUES (37, 11, '', '\x751f204f5195df64b380015d105b29c869', '\xb3efc8b982e20420f34be3da8f4c9eed5872e15af37f88978905f3bfba38acda29035fa290584784a68fd043cb2ba36b17ef47dbeac2d2c0006e3a44f49919c7df0241a417d1eee0cd4792fe8d42519e5ad5d104c48d0d');
INSERT INTO public.agent_runtime_writes VALUES (38, 11, '', '\x751f204f5195ea6e2780021a4de5981f7f', '\x40288dcf1d4551decce6ba50ba984d378fc5c7b48fb59699e1816656e5f5706cc35b572934eb6d89f17b180b962d90de7c691f527f0d88236385ac573019d0414373bbf704cd54236120c34df252b9d57bc90cd72db3ec9c5712208c745b51ee53ca908fdde6d4f12c87071b0c8f58e35da1a9ecd0a6b3a14f2a69b821d42fd833a422fd5b8b9cdac300faa6345e624b83092685d9df4c088ecb8c52bf45fabe6b0ab10f65b2c5e5a0b8f60ccf9a1a2bc97658a68f6f3bf5139af47a3f08bd9af94f999df16b131294e1447cbe6ff52965e08c44285ab7788d0aa036');
SELECT pg_catalog.setval('public.agent_runtime_audit_seq_seq', 12, true);
SELECT pg_catalog.setval('public.agent_runtime_calls_seq_seq', 29, true);
SELECT pg_catalog.setval('public.agent_runtime_checkpoints_seq_seq', 45, true);
SELECT pg_catalog.setval('public.agent_runtime_chunks_seq_seq', 1, false);
SELECT pg_catalog.setval('public.agent_runtime_enqueued_seq_seq', 1, false);
SELECT pg_catalog.setval('public.agent_runtime_gates_seq_seq', 3, true);
SELECT pg_catalog.setval('public.agent_runtime_notices_seq_seq', 1, false);
SELECT pg_catalog.setval('public.agent_runtime_signals_seq_seq', 1, false);
SELECT pg_catalog.setval('public.agent_runtime_submissions_seq_seq', 1, false);
SELECT pg_catalog.setval('public.agent_runtime_threads_key_seq', 11, true);
SELECT pg_catalog.setval('public.agent_runtime_writes_seq_seq', 38, true);
ALTER TABLE ONLY public.agent_runtime_assistants
    ADD CONSTRAINT agent_runtime_assistants_pkey PRIMARY KEY (tenant, id);
ALTER TABLE ONLY public.agent_runtime_audit
    ADD CONSTRAINT agent_runtime_audit_id_key UNIQUE (id);
ALTER TABLE ONLY public.agent_runtime_audit
    ADD CONSTRAINT agent_runtime_audit_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.agent_runtime_calls
    ADD CONSTRAINT agent_runtime_calls_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.agent_runtime_checkpoints
    ADD CONSTRAINT agent_runtime_checkpoints_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.agent_runtime_chunks
    ADD CONSTRAINT agent_runtime_chunks_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.agent_runtime_encryption
    ADD CONSTRAINT agent_runtime_encryption_pkey PRIMARY KEY (proof);
ALTER TABLE ONLY public.agent_runtime_enqueued
    ADD CONSTRAINT agent_runtime_enqueued_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.agent_runtime_events
    ADD CONSTRAINT agent_runtime_events_pkey PRIMARY KEY (thread, number);
ALTER TABLE ONLY public.agent_runtime_format
    ADD CONSTRAINT agent_runtime_format_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.agent_runtime_gates
    ADD CONSTRAINT agent_runtime_gates_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.agent_runtime_labels
    ADD CONSTRAINT agent_runtime_labels_pkey PRIMARY KEY (thread, digest);
ALTER TABLE ONLY public.agent_runtime_limit_buckets
    ADD CONSTRAINT agent_runtime_limit_buckets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.agent_runtime_limit_uses
    ADD CONSTRAINT agent_runtime_limit_uses_pkey PRIMARY KEY (bucket, call);
ALTER TABLE ONLY public.agent_runtime_notices
    ADD CONSTRAINT agent_runtime_notices_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.agent_runtime_pieces
    ADD CONSTRAINT agent_runtime_pieces_pkey PRIMARY KEY (thread, digest);
ALTER TABLE ONLY public.agent_runtime_recordings
    ADD CONSTRAINT agent_runtime_recordings_pkey PRIMARY KEY (thread);
ALTER TABLE ONLY public.agent_runtime_runs
    ADD CONSTRAINT agent_runtime_runs_pkey PRIMARY KEY (thread);
ALTER TABLE ONLY public.agent_runtime_schedules
    ADD CONSTRAINT agent_runtime_schedules_pkey PRIMARY KEY (app, tenant, name);
ALTER TABLE ONLY public.agent_runtime_signals
    ADD CONSTRAINT agent_runtime_signals_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.agent_runtime_submissions
    ADD CONSTRAINT agent_runtime_submissions_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.agent_runtime_thread_details
    ADD CONSTRAINT agent_runtime_thread_details_pkey PRIMARY KEY (thread);
ALTER TABLE ONLY public.agent_runtime_threads
    ADD CONSTRAINT agent_runtime_threads_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.agent_runtime_threads
    ADD CONSTRAINT agent_runtime_threads_thread_id_key UNIQUE (thread_id);
ALTER TABLE ONLY public.agent_runtime_turns
    ADD CONSTRAINT agent_runtime_turns_pkey PRIMARY KEY (thread, turn);
ALTER TABLE ONLY public.agent_runtime_words
    ADD CONSTRAINT agent_runtime_words_pkey PRIMARY KEY (rowid);
ALTER TABLE ONLY public.agent_runtime_writes
    ADD CONSTRAINT agent_runtime_writes_pkey PRIMARY KEY (seq);
CREATE INDEX agent_runtime_audit_by_thread ON public.agent_runtime_audit USING btree (thread_id);
CREATE UNIQUE INDEX agent_runtime_calls_by_id ON public.agent_runtime_calls USING btree (thread, scope, id);
CREATE UNIQUE INDEX agent_runtime_checkpoints_by_id ON public.agent_runtime_checkpoints USING btree (thread, checkpoint_id, ns);
CREATE INDEX agent_runtime_checkpoints_in_order ON public.agent_runtime_checkpoints USING btree (thread, ns, seq);
CREATE INDEX agent_runtime_chunks_by_thread ON public.agent_runtime_chunks USING btree (thread_id, seq);
CREATE INDEX agent_runtime_enqueued_by_thread ON public.agent_runtime_enqueued USING btree (thread);
CREATE UNIQUE INDEX agent_runtime_gates_by_id ON public.agent_runtime_gates USING btree (id, thread);
CREATE INDEX agent_runtime_gates_by_thread ON public.agent_runtime_gates USING btree (thread);
CREATE INDEX agent_runtime_gates_that_are_open ON public.agent_runtime_gates USING btree (kind, thread) WHERE open;
CREATE INDEX agent_runtime_gates_to_escalate ON public.agent_runtime_gates USING btree (escalates_at) WHERE (escalates_at IS NOT NULL);
CREATE INDEX agent_runtime_labels_by_digest ON public.agent_runtime_labels USING btree (digest, thread);
CREATE INDEX agent_runtime_limit_uses_by_end ON public.agent_runtime_limit_uses USING btree (bucket, ends_at);
CREATE INDEX agent_runtime_notices_by_due ON public.agent_runtime_notices USING btree (recipient, due_at);
CREATE INDEX agent_runtime_notices_by_thread ON public.agent_runtime_notices USING btree (thread);
CREATE INDEX agent_runtime_runs_by_status ON public.agent_runtime_runs USING btree (status, thread);
CREATE INDEX agent_runtime_runs_by_tenant ON public.agent_runtime_runs USING btree (tenant, thread) WHERE (tenant IS NOT NULL);
CREATE INDEX agent_runtime_runs_by_wake ON public.agent_runtime_runs USING btree (name, status, wake_at) WHERE ((wake_at IS NOT NULL) AND (parent_id IS NULL));
CREATE INDEX agent_runtime_runs_to_index ON public.agent_runtime_runs USING btree (thread) WHERE (is_indexed = false);
CREATE INDEX agent_runtime_schedules_by_due ON public.agent_runtime_schedules USING btree (app, due_at);
CREATE UNIQUE INDEX agent_runtime_signals_by_id ON public.agent_runtime_signals USING btree (thread, id);
CREATE INDEX agent_runtime_signals_by_taker ON public.agent_runtime_signals USING btree (thread, taken_by);
CREATE UNIQUE INDEX agent_runtime_submissions_by_id ON public.agent_runtime_submissions USING btree (thread, id);
CREATE INDEX agent_runtime_thread_details_by_keep ON public.agent_runtime_thread_details USING btree (keep_seconds);
CREATE INDEX agent_runtime_words_by_word ON public.agent_runtime_words USING gin (words);
CREATE INDEX agent_runtime_writes_by_checkpoint ON public.agent_runtime_writes USING btree (thread, checkpoint_id);
