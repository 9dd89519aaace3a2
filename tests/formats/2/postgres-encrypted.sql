SELECT pg_catalog.set_config('search_path', '', false);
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
ALTER TABLE ONLY public.agent_runtime_enqueued ALTER COLUMN seq SET DEFAULT nextval('public.agent_runtime_enqueued_seq_seq'::regclass);
ALTER TABLE ONLY public.agent_runtime_gates ALTER COLUMN seq SET DEFAULT nextval('public.agent_runtime_gates_seq_seq'::regclass);
ALTER TABLE ONLY public.agent_runtime_notices ALTER COLUMN seq SET DEFAULT nextval('public.agent_runtime_notices_seq_seq'::regclass);
ALTER TABLE ONLY public.agent_runtime_signals ALTER COLUMN seq SET DEFAULT nextval('public.agent_runtime_signals_seq_seq'::regclass);
ALTER TABLE ONLY public.agent_runtime_threads ALTER COLUMN key SET DEFAULT nextval('public.agent_runtime_threads_key_seq'::regclass);
ALTER TABLE ONLY public.agent_runtime_writes ALTER COLUMN seq SET DEFAULT nextval('public.agent_runtime_writes_seq_seq'::regclass);
INSERT INTO public.agent_runtime_audit VALUES (1, '\x783fafc952511941f4a404041743482fd0', 1798578309.711608, 'start', 'completed', NULL, '\x22e25e64a044a86649459441e84b33e72455ebf331046223d68b5f636c6f85d785686c4a19be5bc84c1a6d07558f6aadb6c4af5b523501bdd479c6b80f1201e99ba77c38455003822d5a4a27a9');
INSERT INTO public.agent_runtime_audit VALUES (2, '\x78c27cc17315324fb1afb7d69845048e47', 1798578309.840167, 'start', 'completed', NULL, '\x8a1bf572e7315255c5f7f868bb81340456886e37cb266fb5dac82d83b50c7fb22d258fc5827ff02fd174918f1c3c580589d0110bfe9d0a1b3cff741de2c58a575bc3b168e7ba6d48c0221d8f94');
INSERT INTO public.agent_runtime_audit VALUES (3, '\x78a68d2e30daf64429b4221d756fb88325', 1798578309.901519, 'start', 'waiting', NULL, '\x48ae250233ee806c4f5cf5429747502d7624d28120f4e516a0051c7144bb720840d5f9ecb4bffd70cbeb2569f23dd2ff0249ad718545b62bfc00c3603d580b2fef3e014ab5a40884f097');
INSERT INTO public.agent_runtime_audit VALUES (4, '\x78a0e9a566967a48178925c037b839644e', 1798578309.960737, 'start', 'decided', NULL, '\xe92b5a1776ce167d8a346746c74bc556b8c2829576cbeab62da67198ec05adab8274a38eeeacc17c105f838d1e5f39dc1f57a44785e918dc1988e0ad28fbab9463341d9ccddec9fffaab2510f4');
INSERT INTO public.agent_runtime_audit VALUES (5, '\x78ba74d796407e44ceaddbd378f488dbec', 1798578310.011665, 'edit', 'decided', NULL, '\x076a60e8a485d55608acfa904683b2ad0df16ba4b61ae9eef3eba7fdcadca9d31e0468995e3a2bc39c2739b1008cf3dd39400dddcc8e73965d6ff77b194cdc811daf1a6dc84c7f20a8e3823efcf60494cf9cbec7994e24a7153235f062b5c291e6a742a405c06911a9685dd758c24ff230350e4de0d532ddb0ec42621c7c90d5b1c3e1be4b72');
INSERT INTO public.agent_runtime_audit VALUES (6, '\x78fcb7559af10d40baa46119f6b8176565', 1798578310.012216, 'decision', 'decided', NULL, '\xd071e7779e6d1e9d82d096397ae241021e77c61c09078f15bc48a1d0783ca20f72ca2a2c88d0c3fa48d612f926ac7da8bdafef91371317095f1382c62a7913ba2b50962ad09a2d50f3cc08a112ab69ee5b285bedce2b0e3ac72aabe03b59321db0cb54f4197a367b82d43e20d2d0c11d6de9c9410d367af6ef41800c8f26c511c9e09f80e4e2bb980e0db7be637e800a08bf');
INSERT INTO public.agent_runtime_audit VALUES (7, '\x78d84c6de20d384fb88170bc642984583c', 1798578310.066427, 'fork', 'forked', NULL, '\xe6233120adbd4a64f8d4bbb05b009d2ea4e67c954ace2f586f52ff99bb168e2d1d92e8fabfa4ea17d6a388325c186de7bda5d2bd5410cebca1571f605687d69f1f990edee78a');
INSERT INTO public.agent_runtime_audit VALUES (8, '\x78942bc52a408943688e2699c630b07259', 1798578310.090738, 'start', 'replayed', NULL, '\xf5e539804fdc4a3b93a5d528403bccf72712a0365a8bb16417f3071ec033768d6e166d3ab2fff9af8b681ba1fd881d792ae0fc75ae331ce936175e775899fe373f008c27c7548855f96a075a42');
INSERT INTO public.agent_runtime_audit VALUES (9, '\x786a9305ebc3b147e0bbf48ec0e5f1364f', 1798578310.144011, 'start', 'replayed', NULL, '\x03a1d4694d7ecd5121562815ea6f21d8dd2771c858cbaecd1560168b506f1770a8754bd2ae9676e40794ff39f3c7fe6f7b7ec4648ca456b4f146189598c594b463fadb3bd609c533e49936d766');
INSERT INTO public.agent_runtime_audit VALUES (10, '\x7848da450026f045beac259f065d3b27c7', 1798578310.187546, 'start', 'queued', NULL, '\xc08e9d6e1096a366e068b77c2a540cc6ac3f34e1512e67e579829574f35f445062cf986ae0dcdd5a268290ea57c802ec81c45d151270013487996cd07c114bb85011fec92a6a68e0beef55e104');
INSERT INTO public.agent_runtime_audit VALUES (11, '\x78d43652e32c744d7db9f6090b376c7188', 1798578310.19979, 'start', 'workflow', NULL, '\xef6843ae07bf4e103644e7f8c975b7f145c3da05ad7f1281087268f6bbfa1fe807b3ebdefccb7c8e06c6c08e38f57c004b7c877af05e7c6b5b9ac22008fb993149a23cdb64179ad57b4e42b456a1ebcc');
INSERT INTO public.agent_runtime_audit VALUES (12, '\x788aa2b3e1b9d74402836233ca6b2ef85c', 1798578310.265443, 'start', 'crashed', NULL, '\x570e2e8a918cd88a0c2b184f12383f375c5684b7fe3d8cd828763d1e300159eedff8b180856b442cae5bf960cea9b56c917a0f8937ecb5650acdd99372c2453536550f044421613b7ae82bf15d');
INSERT INTO public.agent_runtime_calls VALUES (2, 1, '\x027899c287390317', '\x681438e644b1b40a806ef73f9dfc7b90bd0ccda689ede1bac9cf119b29e70636e5', 1, 1, 'read', 'completed', 1, 1798578309.764352, 1798578309.776004, '\xbe65e9f57325420209ec6d634316ff4d2775185bec26aecd1772b52d4d72aec1b707123be7e041394d8d47ff6c476b4f345985f059d7c0e8be52491f920330c6d549370e969a63ac119152f2de16460631547e9cbf186458feec9a288f631cc23d581b9628923388b104aa3a34', '\xaa879afbb5c6f711f59efe5dd71566719e294a8449b3d2899a2d4888c2f7cdc31eeea9d1e8d3f71d5ff3b6ebab044f5fa08033a4181e5928b8e4c476adc62539b9a225fa', NULL);
INSERT INTO public.agent_runtime_calls VALUES (27, 11, '\xba16ef1b5543f3d6', '\xb48d1cd6530afec576f3d2c067801849ada6a0c9d01885ddccdb4f8168ef8b7921', 1, 1, 'read', 'completed', 1, 1798578310.280416, 1798578310.282585, '\xdf35c8cbe4ced4dc8600978beefe0e6f4f1438fe62d4f3e370c8ac810d9bf0917d5f981274f8fbf52757f0587d50db2329eab447c0bcfbd66db0eef149c7d4271fb3fca0e14b5571d34b41c4cb687ea2375858e64a5abd1e8aa838f56cc260d6d49a336dc06ed508e95532df0ed5', '\x49668222e7d384e86db159bf0be154200c4f4872b99b9caa82264d895b6ac1412afeeade9419b5920e9495799e07bc2bd52458087d1edc6912b5fb18015d2f2f5e9cc7a4', NULL);
INSERT INTO public.agent_runtime_calls VALUES (4, 1, '\x6c4b002bf68f33a6', '\x6962887724a1c632e2efa902f337981b27b550430dc97daa044dfa01f950b3e0fa', 1, 3, 'pay', 'completed', 1, 1798578309.7998352, 1798578309.8095505, '\x8f4486b43a842bb698aa2718eefdb7e912b81d1304a377b1058348775bb4150db52dbe4847a9c964528d61ab2675a731e49201dc22bc5d013af50ca7ead516e3a6e4e95bcf2e13cb411ac23d19978fefa3b686d2b5e940b7926b2b484a41c29e9967b258013822b34879073ce0f593e24cec0c7690ac422c6bc71a290e', '\x8060f5a2fde3f0888bb5c9626fdf72fd1828782795352fb62248367b2a05bab0f7d22e2d5e67780850f6291daf2526470e0ac969e4285e5149afbec48c79b52a4ffd5f9436d9cbdea81e1a2fc34946b6d22d0ab3fad6c1e9ba1b9615c8c5800636f96d5ce9f57f3d10de826b016d6439e455118d01b9fbe09ffe6d344933d2e607ea5c75ee', '\xaec83fa4fb29b59e32c6b4c5ff8d931d53d845e35a7662a5ff37b11b45a1a28d23644a16756b280ca6329b437b669f43ba3c9402005c67f7f993');
INSERT INTO public.agent_runtime_calls VALUES (1, 1, '\xe318b0c9d3667760', '\x0ee381486071b0036ca3d91ff096dbb31b82fec4', 0, -1, '', 'app', 0, NULL, NULL, '\x77cd7ba7328d10572f48e0a3a3088a3b10d3ed7562e6c96c88febeb85052701a01e76ea6cd51ee6e9c580fd83d3dffdd3e4737b765234997caee50677b522e26d8054d62dc7f5e22a14350a698910999b69297d6969d0ce42f1acc6ec0e6c0', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (7, 3, '\xe318b0c9d3667760', '\x0ee381486071b0036ca3d91ff096dbb31b82fec4', 0, -1, '', 'app', 0, NULL, NULL, '\x9fd918fc760d5c03396be89c677b19a1bf8bcb7bb05c532feeb44d0389244931b36122a9fd1782552bb4e8b9f434e51e27874d513c8f7aa88e89e7607318af33b154a7084095579aaed6ac48955341ac714063292c3093f1f5f9b5af52585d', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (8, 3, '\x04723c2197da3ef9', '\xd34ea0b870592d12a2466256a2c97e1c2cfb1530cc8983e9279eafb72ca557595f', 1, 1, 'read', 'completed', 1, 1798578309.9158769, 1798578309.9178789, '\x725418582dc888084187329f6f7f38e830b96b9a71e83a98e8dae517ee322b6eb37e71084dddd1bf32139e697f8650ec3a554e7628c991ca1117cbce79536cfe9b1100e739ce3de1627c692b795854135ff5e07ed21a70af9a01a2e0079575a7a3bf4cd44c7a004851b24b42b0d9', '\x4c571ed2599c4e2515571cf3e1cd367c3b5a40824a057168712fa8c43afb6ee8ac24439bab365a69516230fb72deced644fcc898d6f7a57619992c12e7e9171344aec6fa', NULL);
INSERT INTO public.agent_runtime_calls VALUES (10, 3, '\x478d649cc22a6364', '\x10e1274798e4ecef26cfd51e59b2efb6eb1d6643d3975827aa6c395ad95080b338', 1, 3, 'pay', 'waiting', 0, NULL, NULL, '\x47d4afc9df8c114784e13b0ea566fd541687c9189bfb454afac2d973aba9f1862064e1087773bb9a279a14f30c8f2fe271fb3656c3728ebdd475ddff426b23ec3f1669af987afa1fffeb9393a06cce0fa172fbd2001e112ae9d7bc6353efe6ca4f8df104f51f2cafff9da6df8a648550b799a121210d1135a5008575502d10', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (11, 4, '\xe318b0c9d3667760', '\x0ee381486071b0036ca3d91ff096dbb31b82fec4', 0, -1, '', 'app', 0, NULL, NULL, '\xe83e38852cdf73933ef906d2c65f8f6d59e9e3b12e3a2feb566dd91be6398149ce1ac0952d90a2c5e522c4b1ba5ab115e7e05233e36f167bc4383ee00afd88d42866e2ece723f91f46f5bc8d025d0e91067108bb84c021274029d15019b5a1', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (12, 4, '\xdc7f0ef656bfa9fa', '\xa26c8fe5a122d905b7d7f44a75280355a268b47be072dd36b454d63de4f8c76013', 1, 1, 'read', 'completed', 1, 1798578309.97432, 1798578309.9762018, '\xc73957674da1888aa26d7b0f0853d24b09053167e7b4430b02125fdac49e1de69f0e1d225ce8fc68db486a7c4e852c5d44e2437ad2bc713cac56c80acec091d127b5251c9b0db6eea88fba119060766ac3633c82c08daf9cfd05075c9b6dabd82617d7967b053e1604a4ff79d8b03a', '\xc1302b4f904f7c7bab108f80898f27876a893e78fde9c9a2d48b48b9d95d408b0004de7d92d24f3e2d61768fd993e5ccee8b058c1e818331a3abad4175705a5065ad8373', NULL);
INSERT INTO public.agent_runtime_calls VALUES (14, 4, '\xaa13e2f1f5c69bb8', '\x7d30c7fa49588f32228c5cf94d3f7a9286c38c8333673b6342e04415355889964e', 1, 3, 'pay', 'waiting', 0, NULL, NULL, '\xeee7986dce802c93d35278430832930d89acf3551b06399a1e7cf16889989aeca42c1be23bb86328b2132eefae034f83e8b3c286ca02762e97585768a1f7d406c66940249e0b86e495605945c17401147da3bf2a43262381512db0a60478bddf87f4f75c4aef2941a6358962bcc5b50e28790da26eeb9880cd6f2640b03ca1', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (15, 5, '\xe318b0c9d3667760', '\x0ee381486071b0036ca3d91ff096dbb31b82fec4', 0, -1, '', 'app', 0, NULL, NULL, '\x593cde0bdfd67ed5d58588fadc4a91884de5320a692a8cd6bd704a81d7e291afd55fc8792b3c3a23f04cbdccaeadabd0999da4df7ea1b46f8c014fa9e01a427d1e7b1b0b904c6e0e5d6c817b3b6b7bea1db1395cde938ef6f900ecfc6ebbfd', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (16, 5, '\x027899c287390317', '\x681438e644b1b40a806ef73f9dfc7b90bd0ccda689ede1bac9cf119b29e70636e5', 1, 1, 'read', 'completed', 1, 1798578309.764352, 1798578309.776004, '\xed03afceb22eb19c07133b282b0a8417975fbd516203679cbe3ab5e7c9a0290076c06287a7f7f781cb6b6f6fc98675ae24a751232ccf40f01f9c6bc3936641859a1559fd4661b27f7dd92ec8b69fcfd4512559890b962ec0eb16413c98dfd39b1735e13001c54d543b4cd0794a', '\x0aaa923b1e3316112dd933de45fa67caf7c706de72647d5a4f37458ea2f20e206eb2c2b20ce30444d6a0b68a7eb2eb67b4afd05eae3492896ab73b2d8593bd5c61998859', NULL);
INSERT INTO public.agent_runtime_calls VALUES (18, 6, '\xbb4b5af5c0a1e071', '\xd3ae1728d7a2ba12dc7b7a2bf65645e4d7d70b2c2ca7823d16587179aa4d1bcf9e', 1, 1, 'read', 'completed', 1, 1798578310.1111493, 1798578310.1111493, '\xa2195405cb846b0abbad67370bf5854076f281b38018a94bf9f2853a9552ce6b483d9e989cd8f0ef6d02c9ac87354d27f57cdea9355e11ba425b243c6da30d4faeee58456e1472e7836682f6d1d583d24ef5df3cad57d5115be996395f46431d5de5fca591fc9a93c0480ed22bb85c', '\xd2fa53491e519595c4631f78fa5895e182e51480ab6c92da500ce36eba65e6228dea1b72721fefd2d566f79bbcd192aabcfd0acdc46d5a5e652fa74dd70ddfc04aac8f18', NULL);
INSERT INTO public.agent_runtime_calls VALUES (19, 6, '\x07ea72ebfeb5aca6', '\xf8473d73a5acfbcacc09668e7b0b4cf04e1b715bab6810dc212509df0912fc0e3d', 1, 3, 'pay', 'completed', 1, 1798578310.1237705, 1798578310.1237705, '\x6e0c1975add18c419c064393bfa8630b6a0b2302a203e39b1c7ae746271dd16ed3e1db07d4d55ca6406a18feb9837380735bebfa7ea8a37128988423ecc2b212921d1e7b31807e1bfb63a331ecaecafa8b1c53c13e259a2f1f125c0b4837b4cdb20743542f418bc076cf6587559a011bd42bd53b83be46c7c7c5333a07', '\x644d36f9806016275672bdc40cff25c009e35096641e746915e72309aab3d4c74b365a822ca229a1f710df58bed51bbf33c1cba205e967592bc22b65abe4c58f98bca966a8254a59976627d0a1160611cb7300b9e9e3af6f2b5ee7a82c6e0d1c91302fd546df5e2c5cb54da1783bea237f8a217dbc0eff5dea435b9fd1f51d7663ee1485ab', NULL);
INSERT INTO public.agent_runtime_calls VALUES (17, 6, '\xe318b0c9d3667760', '\x0ee381486071b0036ca3d91ff096dbb31b82fec4', 0, -1, '', 'app', 0, NULL, NULL, '\xb083abec472fbdc33878254022b9663f1df7247bdfee0fa6b82c7278715673fb8e1f493fd5877f558684650093eee571ce46340930ccfed07f1088d9feb2e32798360bd67bbe8a342da488f8a89d72486f18338566140a71942f822758865d', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (21, 8, '\xe318b0c9d3667760', '\x0ee381486071b0036ca3d91ff096dbb31b82fec4', 0, -1, '', 'app', 0, NULL, NULL, '\x02ae2ca1a347993180123093129dbe52d3186d251732f3b1f7ee3aaf0620cb64c4c7973f2d6a1f1476c56098a8d8308261b8b1ade65a006ddd8840818942e29e5f0cfbbff4b99676c2c7539a18d46ac879e66b37c26716f87ea67da5eb98b3', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (22, 9, '\xe318b0c9d3667760', '\x0ee381486071b0036ca3d91ff096dbb31b82fec4', 0, -1, '', 'app', 0, NULL, NULL, '\x090cf98191ee7a75c1bf4f87fd094a29d6e5c59c318d3d4092cbb1cbb10a2d8d924dd380884bf87db56173f097f3d69252424e946f0c8cc2e094d4ff7ec3e35d641857a3486320ca39fba87456b42ed7a401474e135887f3a4bbc2043d57d5ba750e4c', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (23, 9, '\x44a9ae9f186b5645', '\x8e110a761039651842c8d500ce99f1347c0a25327533cbea291df339046048d0fa', 1, 0, 'pay', 'completed', 1, 1798578310.2163646, 1798578310.221919, '\xc3d448252a2071cfb9d6f0944dfc7c8925acaeeab90b4a1c61aa8b73ca096173549cf6788c3020f9371455aa3c8654ab6f39bc98ba42b299ae4fd1bc302efca9fa176fd77deb1b22b479ec0a560e73eae68ccdf35190852a4583f621f46c52dc5b8162a9ecfa235e27999aa1', '\x18dca230a72f7ee9cfbeaaa7b79dbc1708eae25e0697ad6163f7010461d91a48e2b97e382a5bc77f7d7fbabf4b477a08d2132cd8d7393ab2036fefe4470d8d824ee21b8876e6f728e1d99455dd23b0a7efb4599d1332e2ec4fdf8afd0973cbe06dcf78c045b47dc341c73eb2272e97992718c4cc924f8279d4491418de0e0ed14ce2a73b5d', '\x8d611a48c41cf7338d0d24e405be7be91d76583d4a85ddbd8baacec95ef98c5f5705fcbe5c1342de826cbf57d888a82107b6e2476e297924aa41');
INSERT INTO public.agent_runtime_calls VALUES (25, 9, '\x07a43c6003fc9c23', '\x88b4c3686e2aa219da87352bd3fe3d1d440fdb2f6bd1dc69da', 1, 1, '', 'branch', 0, NULL, NULL, '\x1bc404dd7f66b7889a6f8e6e5e1d355dbbb7423d0f5bca0a931156d581e557bd0ca5c41c57e7aedd7e3af26981d8b0e76cd7fa29a20ee2710a869ded0b2fac9761a528a2fc78e4a36a16ed6c0fd1409c1e66592873d1be1344e806bed40a9d1a2cabff9cefc9', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (26, 11, '\xe318b0c9d3667760', '\x0ee381486071b0036ca3d91ff096dbb31b82fec4', 0, -1, '', 'app', 0, NULL, NULL, '\xd49d8d928615d138c87c415f6d5d13197b07cca0a2257f4fc694f2e5077ed2c55f81d9d71ce04aa9f6c88d64991aea4d849f93f1b76cf8241f1f6995c13dcd5696c0326453f2dbbaf0d51e355f31a3926e37cfe4176ecdf02441c8f84848d9', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (29, 11, '\x19ca79d0ab48db68', '\x3993000a7f32052387e7f371cfdf17814d73a12802f521e2917fb304de79a77b26', 1, 3, 'pay', 'running', 1, 1798578310.2956886, NULL, '\x45b37257662831ea1f6c3f8b5a6fb8bf0dd683ff937ba049a34843be70beef52dec8adfbc0197bb78d5d4dccefacd9f0460a23edcf5c6e2e02a3673ce072619bf0b10c0cba53de2d5f9bd63d949109d1f5f3effa8e0b3ac0bb147f474040c36e5842510ee0b2e6aaeaab7b80b524c7d4c312504f4a0840e2ab4407b80f1c54e34454c12e1f4e00768d7a8cea524f', NULL, '\x5bf48f708e8de42bd09b58e69d4b08d69cd61d89300bf57ae5c4a7e08777f68ee7294f36fb5a0c8cee5044abe632f0a1a83a392a0251adaf');
INSERT INTO public.agent_runtime_checkpoints VALUES (1, 1, '', '\x751f203cb8806263a9bfffac94759a75ec', NULL, 1, '\xae8bdcd3e919d925755ea81ad9583b14fbe32f0055170922ce7c3496ae3b914203c615a2d56ed01f52f83fafb2f62a132baa950b051e9fe3484e2b3db1d21cfbc64a0065962dd3fc467c026a7e06e2c5ba961b0fb0432a260ff01213a410788df28af119745ac1fba6844e6bc0ce325c76400c6159273db12865f6bb9db5aec68b21be85d6a279ce504c9bfe9a763e76cd45ec4f8b7c033ef663b4fafb79f7dbd75a6b1b4678449335e95b0841fb');
INSERT INTO public.agent_runtime_checkpoints VALUES (2, 1, '', '\x751f203cb8807967b2800018d76392405e', '\x751f203cb8806263a9bfffac94759a75ec', 1, '\xa6cd76c4389134078b362a4825d713b39380f4d737fd1e2ba90a398c10c4f44f2328167b89fcc535e4e5a1e672c09c457730e5915f209608bf5fd2876ba0fa2d3776dbc9c1bd79f6b6005839e785a2e0ae7de4f478dc8210e1dc2e72ed9ef098eca25a8124302e63672fdb7a7b4362739520b15f3efa05e7ef0c672c3f759171aaaddfa1a7013633f631');
INSERT INTO public.agent_runtime_checkpoints VALUES (3, 1, '', '\x751f203cb880b2649a8001285b746f72c7', '\x751f203cb8807967b2800018d76392405e', 1, '\xe497815b5c81ae4eb420bb3e55edda8ce46ef68ff53aba6390207dfca13059df14f1543d8841f37cf7238760f9b71eade301e9aad5d7cb461394f3973e921e65f96806981a05fd52b8db0bea8b18daf44da7df75df35be56e00e6178d2a8fec2133f5ab204696b68c17f171ec42307884247555ab3c1e7d53ea548199142061ec774ab0333b06eb3a37073ac7fe7f5a1e3ba522bb0e943603a37838b8472b57e664b4c16ab10');
INSERT INTO public.agent_runtime_checkpoints VALUES (4, 1, '', '\x751f203cb880fb68548002bc701f3463f6', '\x751f203cb880b2649a8001285b746f72c7', 1, '\x704ee3ab1a79c688636ec077fa95835583c2b57d85fd7a8f5f645f8cfebb464f31df050466f686b9889c18e415c7d4d3a959dfbd71767fc4664c8a8bd42d9d5c1b1b8aed068de7dfc1be2c4cfa196d3b1327ee679737aa44cbd19842ec80e678791f38e2df4be3dcdd73d1b4d45a8d5ce422acdadbfd679191ae01eaf7165f7ea018');
INSERT INTO public.agent_runtime_checkpoints VALUES (5, 1, '', '\x751f203cb8810a650c8003d6dd7a789338', '\x751f203cb880fb68548002bc701f3463f6', 1, '\xc10b8d5ffb89c73a62308a93a7655b02643d6e1bdb5d37d156ae0e132991451f5d6d335cd7a5fc03d3a08a1d092579cb2399226ffcd33a4e75029751b466266651b47e2e67320b8bb040d8a5018efb13655cbff57ca2cddcecf9a8d1e08a8a67e091366772203314fd756a7f0cba9ce1622a6711497cb97826b0801654c4ae0ea904ba7904b2de065441db396f836a71ce026ec4980044a7da23f54ab6fcc5aa6788d80e443375f299a9d1badb5a9e65bb2163bee2a08986740c402f');
INSERT INTO public.agent_runtime_checkpoints VALUES (6, 1, '', '\x751f203cb881366c4580042454e2d06e65', '\x751f203cb8810a650c8003d6dd7a789338', 1, '\x7e0e7a7423c789f1b4465fff11ba43326671573464da4e39234d4f4f575efb25df34c6dc0bd2d1638d8af914fcf6971c8b9982e3cb1e504e4774371ef09ff004a9c180aa2be4cc76f3899762cce4302dc0f1bf532983a375e6c1b5c2545c33862b54288005a62048bafe0dcf6e7cf80c57b4aca6fbeefc420f701875f1371233a9');
INSERT INTO public.agent_runtime_checkpoints VALUES (7, 1, '', '\x751f203cb8814469e98005d29b1bd6143c', '\x751f203cb881366c4580042454e2d06e65', 1, '\x9bb10d81cc2076484bc736fe5d586a1c5d4e322986d04ea711b2e35e45167c7fd488314c751596206f0568a9368564518718ba8e431989b942eb2caba95508c4f61c44a4d0f0013aa68167214138b188f72d93f15e587119ee311aac94359c63d0b5747a7544126cd5e6c3f561c3594de99f5ef28af00d6763c1273cc95e82936c4ae74ec424084c');
INSERT INTO public.agent_runtime_checkpoints VALUES (8, 1, '', '\x751f203cb881de64658006b5dc5f6ef795', '\x751f203cb8814469e98005d29b1bd6143c', 2, '\xc9bad9dd4ee37a4d2e33a4420c2cf39758fa34e48eac7c6bae5670045ffb2b906d8e64b54781a34243b9c83628643bf81f072f792aee6720929c50d6e59b42881ca3a85944f6d1d3ba6f9ff0d598d3584f3800b7c7f375343f01ac0d795ff6edc947566e94ab6720f7f049d2a061e067063a245a437780a0ef861625ffa9a0a77c4620b75de8d78b1d69ef212e70a2e345142d58b0ef87f09597ba31bf3baf9521ed1e7ef890917aa64a9f339f2cf997499bdad38cecdd1a8e35e620bc8516513581dc325b3aaed4df3f78ce57b41d2d9da00d8818b91f4de22b97');
INSERT INTO public.agent_runtime_checkpoints VALUES (9, 1, '', '\x751f203cb881e761ab8007e56df2ef6b12', '\x751f203cb881de64658006b5dc5f6ef795', 2, '\xfb1f0a25d8b9af70e7900815cc0b2049af60a211a868a0be37540501f408ee4b22d9ccd7956fb5f5d4c237d82c74a748f1052225ed06cdf1dea33cbf7cd130beae1f69ff8811096b2958f4479cb6616f1922705a4b4c4f6713b9f22371fc9d6589da5ab8a90ab438eb7e2a0e46270b74ee9525bf32d0a180284c8bd04399a38b925ec0794c');
INSERT INTO public.agent_runtime_checkpoints VALUES (10, 1, '', '\x751f203cb881f3651180086382a52b16bd', '\x751f203cb881e761ab8007e56df2ef6b12', 2, '\x8132bc0f4226bd43948e186499a7a49a93a550d9090cc27d2479d07bbe55aa53a49dfee940cea442bf0b058139365dc442c5bd0f20c418efcb02d285109e7350337ffd95adfd8209b7e9577de604a101589e745e7a570c2cfcb479be99f6d2eafcc1d427abb4f840637a74559a9e9b90b774e4f3c3369c951d97ebb9e174c46176ad1184f4bf7b0efd1f4d5bfe36');
INSERT INTO public.agent_runtime_checkpoints VALUES (11, 3, '', '\x751f203cb88218623dbfff384ba89c33fe', NULL, 1, '\xe4c5fd2e980227219f200d3bf35f5424ee3d8c9a2afdfb66217f49799353bddb4eb9686de907e961eef1984dc42c312024f00960765301b8274e1902b49f0cffe5ec275cd35bdf9e4780256620d61b3c3399833cc23f8a1cce4b3d43b5d8b6e53fcf465f30f7b24c5930b718508f44ef2b80056b7c5dff4acb50d03112d0be9fb33dcfe353fa6edde7ee4278620d06ee72dafa5d7f6a43ba1bff14868b151079c334c30532e0b853fc7bb77517a313a7');
INSERT INTO public.agent_runtime_checkpoints VALUES (12, 3, '', '\x751f203cb8821c6662800056da44e98b47', '\x751f203cb88218623dbfff384ba89c33fe', 1, '\xa4c2129ffcc4f908b57d0c0b55bbc81e2e27fcaf9ce831e834515d0e1e61a69bf03e94404a55a0982eefa7b840ce04fb1ca243a49d885f4a44b76801d92ffe50c83c734bb500755738c830a87cf3ff887efe9fb4c3c9ce668b1d77638e6c099f95c61ab35ab09cb8bf00bccd63c8d6eafb27e796f18ce4765b6a8040492ebae1e65ee30bc13c0509685c');
INSERT INTO public.agent_runtime_checkpoints VALUES (13, 3, '', '\x751f203cb8822969498001ddbae62c117d', '\x751f203cb8821c6662800056da44e98b47', 1, '\x19dd33c296bb4f789e3b705adca9af085767118874920914d61bcd90d15d596e4f3be9ce1b85541155ab75a756b33bc5e970b88d0405803525219f7790e45e66690285b2800c49fadc6f20d4f618b8b46375582518e983eaf4f8bd5b1ec64bc51db5eece3a4c240c7e556e8c41adcb5c117c0ea48a42476ebaed980b4871ac30acfe2ff2d422b9abe23c17836d412bba50f6fd15a3cd11da8292fd64223b7a5b527937a5b2');
INSERT INTO public.agent_runtime_checkpoints VALUES (14, 3, '', '\x751f203cb8823e608b80020c1a236a9972', '\x751f203cb8822969498001ddbae62c117d', 1, '\xef77c8d9ceab0dab236e3f10d5eb26687901bbe19d921e63c424c5cdbe41991cf9023d6bc208759813435b20a84330f3407a277c92c8bce0fb2f6f461665c356acc0aa292b02cbdbec3cba45351afbeadad9639152a26cbe2bab745c3f120c489607f7b371a39499093ce662ca000ae88e39688172c169e76ee14fb74d139d086b96');
INSERT INTO public.agent_runtime_checkpoints VALUES (15, 3, '', '\x751f203cb882496067800356828f6fd46c', '\x751f203cb8823e608b80020c1a236a9972', 1, '\xe0240b5d0d3a17464c4ff8bb4afcf8fe8aae232319e3d6d13fbb89c467376c70ff43dff44b3e6c0dbcc7fad4778e8607b0bf9c142d83457eb04f3c772aeda087d944f7e094aaeb385f2d2b2bae8a0910df928a2024d7874e045cd291c2a30835efdd4bb91af4531398b25b47cebec5e2686323e859da07b6ac766c74e34421ef2aecf8b03caaf85b7ead5fe6f3495e77e861fa85bde56892d4ad585e031987c341b00e43406d18ae118eb01423ed014bd58cdc626802cc3f9ed9587bd6');
INSERT INTO public.agent_runtime_checkpoints VALUES (16, 4, '', '\x751f203cb882a86800bfffbab591fb4924', NULL, 1, '\x64cfde7a0329b7c0a65a9b91d984e92d4a50e1c3ca5d285023d387f20b1028626413eb1dab73c08442bfc7ed40fecf0c0087dd8d0b4dbc23557b786571405374d6b31c93aec670c88bbe84d23d261f3e2293bf0d81aeeab3437e072898ee5bf9246a1feefa6d41487b04c0b52159231167b986062e2797d8cd7658eca92f1c2be41d41122d413ebb122be9c60cc7f2b550f952d868ad62b90402b4a2e7d58b9d994a7c0523382a6c19fb8afeb744dcb9');
INSERT INTO public.agent_runtime_checkpoints VALUES (17, 4, '', '\x751f203cb882ad647080008f6828c46c13', '\x751f203cb882a86800bfffbab591fb4924', 1, '\x3e26a1a5409fb1ae564b1c4762f240fad2be3f7d456e238e40bb7b43e970a9767248e0699a85dc3763fc1a05de6b3ee9a940e01901c81db7d130c3da9d85e98724cc4b1c46581d9af930c4fdba14cd9e96a5ef32ab5a658c6556f794b039e51dc4915bc27638af8f2b2231738eba13a4a19f7f58407c91c6557655f295380e3cb939485275139d07e8c2');
INSERT INTO public.agent_runtime_checkpoints VALUES (18, 4, '', '\x751f203cb882b8660e8001465743acb272', '\x751f203cb882ad647080008f6828c46c13', 1, '\xac0d99c1046a7f49158bed13dd0ea077ded6435a8e1b4e15824b43bbb7ea5a0970d9a0d6fc85ddf81224bb14e2c0a2ef3ded1918b4ec1ea8ebfa5935a314433f49e85db11932fc99ff5558c8b33a671b011ba2b277d351f7b1f844027b1e3f3bf20692731927d5bd5f122387b0ecaec1dff87d2b9704bf05334a4219cd2ddd8a3a5db9527ea801aa93305d59ffbb7179223b5ca18cd5f36db034700a2635733c169fed7a3d0d');
INSERT INTO public.agent_runtime_checkpoints VALUES (19, 4, '', '\x751f203cb882cc6ce38002a994438db0ae', '\x751f203cb882b8660e8001465743acb272', 1, '\x96b946af74c4f85363f0a7db8f08977dee24780b523f1175a89ef7d7b819e80e0b81a58edd0517256b3d787b22f965557d29865a1a2c4649387ebb31f40cc628fcc451ad9c4add38153451b7e073039e4a4a34dc34e0e51c8da326a1921697d25d2fd9c2f2729206ae74b470e6e07cbc52ccbd6b246515afdc95c7d16f885b527c63');
INSERT INTO public.agent_runtime_checkpoints VALUES (20, 4, '', '\x751f203cb882d8642480033343613c6bf9', '\x751f203cb882cc6ce38002a994438db0ae', 1, '\xe5747ce7922ac176a26e28710881c6646c3e3d3d2cc62c901f798c085e2f56e9b852235d14c0bfdcb795bddb7fab030b43a8f0f267c02f069001bf97dc4b8ccb8941b8a015c695528823d03000a789eef7e60e023212f5d13a0c275ae0c84b141449acd7b8beac617502429e9816033c3d27ce4f0b21e9edcf99e429b3b214d8c3aecb81aa9b856ab027b730a268a036f7d018921fbbf4b60813a41bfd25f7f401236142d4aa9b0b405af1ec0c2d1c588bf6f7aaebb8f98aad04d6ad43cb');
INSERT INTO public.agent_runtime_checkpoints VALUES (21, 5, '', '\x751f203cb8806263a9bfffac94759a75ec', NULL, 1, '\x984a136c3784b0bdba579d6ce81766fbddff298545a1e7e26cb014d9216702c6877a1af6e89eb75cd39178e7f11ed50bd66253a23cfbfef348b6b9a4ea1488a15499bc3239fe2ab47ee0d12fafdfdaca8dcf27bfd39574343e384824f115d4b4b57f1960cafd6ac3a0d5387893a6a84a49d8bf27eface27560a21b0ab0e06f59b8a4bd4dba8a7f4429801d3c101cddda9b718eea7be8a01e30496f8dcdd106fc2f53c6f9732370b3167fdd12b7a6');
INSERT INTO public.agent_runtime_checkpoints VALUES (22, 5, '', '\x751f203cb8807967b2800018d76392405e', '\x751f203cb8806263a9bfffac94759a75ec', 1, '\xa1a62413b9f942580c63f948ccab089969754507ef46f00243b4e8186966946ce1cacdce7b33d349fa9978b00d61ae5b15dfcbada513b2c090d05d9d34cf92acc71fc5373aca405106559f133ec9e4c8ec690fc809953e0429914f9af2b0f8251eaa8fd981db84aa955a80dbc8469feee8b66e65948686b66b929ca7bae30869a0d39e943a4126154ab3');
INSERT INTO public.agent_runtime_checkpoints VALUES (23, 5, '', '\x751f203cb880b2649a8001285b746f72c7', '\x751f203cb8807967b2800018d76392405e', 1, '\xd5968ec4d0ecff7020ce459f0b5c3b58bf254feedc67bdb7797c8322ca05b23a3725983fb11ce807ce365daf22869e773a8bc7c9bd6fd94e3cc625a17c25b5db683b951fc90d7a598313ed69b5775586981dd6192f3dd240f906a6f948170e5f177332736e966d3cb395deeb5c1296d1907db69c669478a693f5fd17ff1de34d34d76f2fbc6949167418750a37c183323c9a209ff77b09941a22d0e6d49b997c0c8d6a592280');
INSERT INTO public.agent_runtime_checkpoints VALUES (24, 5, '', '\x751f203cb880fb68548002bc701f3463f6', '\x751f203cb880b2649a8001285b746f72c7', 1, '\x6e15bda7fbffb3ed4dc49449d7477bd6fe1ef89ddd489637c58c0fb8edd3af92cbe8c9c2e967a54c480ba4ad89d492bd3f293058d6da19b3a43a12e931c897a3b14f01246143b3bf77cc53411ac512b3586c531467d783564aaa18119c18628469ee83310b979efe99dec44eefe97edeeb446fe25578c2ff235daa336922e262f468');
INSERT INTO public.agent_runtime_checkpoints VALUES (25, 6, '', '\x751f203cb883f26ed8bffffa9513c1ab34', NULL, 1, '\xd5f4cf0a14d554ce9bd713640bba12f73ab18329db511aa1a42785325b88e855d499290c4ef039e2adc1a1103f3a4c2ab4caefe709ea651e4fdbd7dee4d3d43ec873a8d7f7654a32d849c7b330647476012b6ef4cd00a51575a468447b2b9f18cf043e57606d203874614effb9252189e769d45fd23c44ed996ec199ac7cce5affbdb927c3092eff1386947a9838789b942497c4d97f31e43527f4301a4a25dc878c761d8c1b1c09b4456847d9d9');
INSERT INTO public.agent_runtime_checkpoints VALUES (26, 6, '', '\x751f203cb883f861d08000de2a60fda2c5', '\x751f203cb883f26ed8bffffa9513c1ab34', 1, '\x92fe7f214e912f939fd9e615b1d7e5067897226c3493a16c91bff0f75a6e31a22378e88e034d39289323fa65b60e30720b2d930b4de7537945ea873f582b651fb4377c8cbd959a614042f05e25786dc1d0625089447e5d7215ae39862302f805e133ee1f7a560e297562329edef6e459cc2c6ddb686b9edd4c1b8f68cd419d2235b007b9805798895a62');
INSERT INTO public.agent_runtime_checkpoints VALUES (27, 6, '', '\x751f203cb8840561f98001c5c54df90329', '\x751f203cb883f861d08000de2a60fda2c5', 1, '\xb19901156660914e1c897ad646e4e6e1c98396ea504e4c3b6cb2744cb7aac514e7c0c6094dd9c7ae24d163581705b597f12805227b687ab07c792bcf20d5d920ad138c084bffa555904a5a6415f430e3d7b95b63a336c926622aba3b6346dce58cd0002e973d99e4065c5ca78a6ffc4889ada6fb02bc34d9479d5335b1c2768ededcd9f177cdb213e8ae2e5c8fd49c1e9fd36bbd517f4b729f4ec629b07048897604cb88');
INSERT INTO public.agent_runtime_checkpoints VALUES (28, 6, '', '\x751f203cb88417607780021c758d8e4b17', '\x751f203cb8840561f98001c5c54df90329', 1, '\x1e5b147ec3d156d6e03e3fef12dccde9809eabe14d18019536dc05d84edc1bfc3e36df91ee539d68c0c19e499afe3f902653c5bbc77bb8897ce021474f0680137b3af2f4e7ac6f80a3be52be35227e1e33d7b108f0136c71ac9cdaa956b7e12bca8d8ccbf6055d2f0b29688f55435638695e266c832119b6f30813860bf6535175');
INSERT INTO public.agent_runtime_checkpoints VALUES (29, 6, '', '\x751f203cb884226fb58003da261f9714d8', '\x751f203cb88417607780021c758d8e4b17', 1, '\x5b42cda90e6889fcc61c925d8714f9ede64afcbe14a1629e5d943f62e0dfbcae46bc908f1ae99b9873379f301c235d229e58ef74b7366c4a0d4700b15c20ed3a5e4e52298d3f0b2d6671caeb615dcf4c57428ae5e60b035dda314ac128bfde8961058d77a74e2034982d299d162e4ece91eeedb60ec20ad941b3da42aeee9671d00717e7f906cbdb9565c805a48c8be88a42b19bf4e50063bd98d3f9da65a1cb7b0d6105ebd1f927da087dd78ae00f7b0be8e0236b13fa2276c645db');
INSERT INTO public.agent_runtime_checkpoints VALUES (30, 6, '', '\x751f203cb8843660d98004313c15dbaf81', '\x751f203cb884226fb58003da261f9714d8', 1, '\xdc171a5682cb3e95dd9e26478e6ddb9d103961a3293296248d925a5976a1810cf9b7564dcd802691992cbf2d3b8bff16d162f48482eefada78882e85fc0024c89b7fca614c91e76505bc51bfd3676bea4e1b94d31f8f21055143e32b79bf68b1bc22cdc1ca94ffc94f5b3c93a84f83659568cbd96c48f7b4a136650774245f20f9b2');
INSERT INTO public.agent_runtime_checkpoints VALUES (31, 6, '', '\x751f203cb8844265c38005cc7ded5ed2a4', '\x751f203cb8843660d98004313c15dbaf81', 1, '\xacfea691d858cfa95ccbdeda0a1ca7153fb8be88dc004274f17ba1c3fde42f74a1ae3e69a1f380102413100ad1fec512ad306d2df902dce825f17aaee791eb228232f4d2681024aacf0fc266f2f3d941a018b0de60758a201f7255caa9d26c5e199ad023023515b1e846a9ac26dc241570f3ca03b5b25caf919a17623e2545f37a38acbe2eee96b6');
INSERT INTO public.agent_runtime_checkpoints VALUES (32, 6, '', '\x751f203cb884936e5a8006253975d32d08', '\x751f203cb8844265c38005cc7ded5ed2a4', 2, '\xdc4b7f69eb8752d8839da74dbb16bef16fbab16019a5ee1bccf1e7aa8b6b95472787c8855bf68bbd2bff4c9391f694a55297fe8c6abe12730f2368231c80482402c5a5f86038cf277154478c73f6ea8a37bff89b44b8cc66c2c2f963d5f828cdc1d33f2bbff036280aa25afb0dde890d13a1428fa901804ceb1ec76e3f1a23ae89d77bb9d13f74236841b065992f64a46e4261561f869a6fa557e05b946a19be18a7848031222f731415eadfe951e2f258b5a644461fab963ee9ad7913391d7ff405b6f5d10efdb95cc264d6a4cf891aa5441d3526ddcdb10bc88b');
INSERT INTO public.agent_runtime_checkpoints VALUES (33, 6, '', '\x751f203cb8849b6ee780070f2310f5b88e', '\x751f203cb884936e5a8006253975d32d08', 2, '\xedf65eb3efe3753a37464eeacafb38412e1bc4f165b1b5073791a8c663569963e78342766c032adf887129a1cdd83e71c3922737639c09a41515d741183dedf4ffb783a1fc512fb542f8efc7f678fe61b1facb4ff601b8bff0755ffbb3ff99669aa1ce8670fd010a4233e6ab84b5f9d3d9cb61f08e3de54d31b85c3eed96eba84f8fcdb12d68cf');
INSERT INTO public.agent_runtime_checkpoints VALUES (34, 6, '', '\x751f203cb884ab638780088265ef4a3cad', '\x751f203cb8849b6ee780070f2310f5b88e', 2, '\xc6c24746c021056a5ee5d0a1dd0aa0b32d56a55c6ae5c7d4a75a6c3246e269a68d3f03321b9b4cc6fde458bf187405c9a21754272ad43e830c77adaf1f3db0bb84440b59fb29d2e175aa9cfa8f6e113e144b139b7fc9e0a48256dac60568026f2ab565c6cfdeca2b0940ad0db0607f01bc6628ce9519df1b4af69550a436de7fcbce82456710c8357356fe5457');
INSERT INTO public.agent_runtime_checkpoints VALUES (35, 9, '', '\x751f203cb884f16bf2bfff8bdd045598e6', NULL, 1, '\x7bb27b4aa6ba58d25dd319fed3d02a8cc4dfa0465181af1909a9771d7bbc4bb7e20d6a3ae10db53819cdf9097a7a3de57ce96fd936ac6d63eda83256689c96e9498d6a3ca7853934ec0c4d96c131383e10d88421ff6ce82642288962cd750482c64773d996e41fdaa4fafbd2c40ab042cd060b35fc13a3924bfc1cbcaf5454');
INSERT INTO public.agent_runtime_checkpoints VALUES (36, 9, '', '\x751f203cb884f861b18000b5b3c6c37285', '\x751f203cb884f16bf2bfff8bdd045598e6', 1, '\xa2248c411c6285902ec20f6169698e02bff0eeb19d5e8ac06e035d3a2a1ae7876866f9c012ebfbe5ba0acfacf89b19cc2fe8df90c0b1c00bf497aabc2903768d13a43485a7778645835e623deb634b0851998fa0a9212694c26736144967e280b73300712a2ad092856c50fcc2b5d020ca836fc705115f1a01db132eb602999c5f9f8cc253');
INSERT INTO public.agent_runtime_checkpoints VALUES (37, 9, '', '\x751f203cb8852269b38001a5432bf26965', '\x751f203cb884f861b18000b5b3c6c37285', 1, '\x39698490d9403b4dd51e7807e675ae95d776c4f5ab81f4f360baeb9f29974119cd6819c498ff04fb7cfc7787d613a7c47f0c47dd392d6d3f8dff16221f37473a0540503a225046e3739a40e65c456e264276eb9f818be9dd6ca43b205627b8fba756388dcd689a5e5f21a33648c09fe0d43d3616ffdfedadf9fa16ec48fcd952012743a8b9e98d306671aec0fc70083b9f415306669ee182b60a2cab9e59eed08e36702d0d341070cb666867ddcc5800300ae25e9bb58a5663f7eeecc273c2e63f49');
INSERT INTO public.agent_runtime_checkpoints VALUES (38, 9, 'inner:398a87fd-ae1d-cc93-ea8d-dd2967e13848', '\x751f203cb8852e65c3bfffa2afb33e4c74', NULL, 1, '\x7f387e0680ffeec63af40ea17ef994fe8c50a0bf9f638dd73c01943e0447186aecd35112c1804d905e8dd25e9b732ab93515b2c83c295e7027bd89444cb65871837ba9349a2a6c9640d2bc211c08fde1b5a198e43f4d5ff7dbc959ccb75f778713523599e5998c9c7a0427c983e598237445a1f0a336561658d8a9033ddeed5721da54de707963953ab0294253bb1b939118ac070093130abd67c6740883385a7f0537ed8f46195fb042b83e76ead438b9329c40c216f3cdf1252e4fd26cc25cef49da0cb99a19fbff0bf1');
INSERT INTO public.agent_runtime_checkpoints VALUES (39, 9, 'inner:398a87fd-ae1d-cc93-ea8d-dd2967e13848', '\x751f203cb885456c358000ff2304a0ea82', '\x751f203cb8852e65c3bfffa2afb33e4c74', 1, '\x3df04ca809b7675b12d3d263d0643d9208222556ba40e789d4bbab17d326150cd63509a36a9039f0384cdde5578df04d9961d25e2c21ab63d0b40b7660b7385a046549f9243c0293caa4604313e710683d523877fb3fdd28389707fe2bd11ed274d70592983cdc5f24d09b36b27776399210e2884f9c9509090c4c2c95cf9f04be6e7bce17fe5ad4e81031dc5087021fbc859f224883f096f311020b9871c9fe77d0c60dbf80c64620f97a063d8cc2e7f359526b768beec395020190f1132080bf6a96bc5b6bf7fd33f1b6a20fb6ddc6c6751c40ac0159b2');
INSERT INTO public.agent_runtime_checkpoints VALUES (40, 10, 'agent_runtime.save', '\x751f203cb885736cdfbffe0d47bdb933be', NULL, NULL, '\xf6a4dbd3c8144fcf6d84e0e9618687118da41e65f9a20b67b154bece873f0794ffed34f35651b3b1d8cf686d47a071c389250816f1783e999f85f1f6b2a0b9fbaac1c5636884d6ecee4554a72db98b40824e5a3b77d6fdb8ac7cdb97f0c67197df6032e6a67e6098b66991e30eaac73cffc1fdb445b04f0503d0174ac50a0c7b441cec11b541a556871e57a8');
INSERT INTO public.agent_runtime_checkpoints VALUES (41, 11, '', '\x751f203cb885906b58bfff7b7b81b2b631', NULL, 1, '\xc940e682a42dd816224efc6bbedc88f582d142baf5bb134ca68d82a3cd9ff6c314112e74e4f946ad362f76a4013bf37fc6d4da4d33516879af579de25538b081da84a1805e026d17968c8789a9974a078d4396fc16b45b21766f135459be43e0d68deeecdf39b1af55d8520db9a286c7a0a83583ff8b06eb4c9c8e57c3cfdf9bfb82f0f440d5db6d40290b35dc6566dae1b9397c04c8d4d2d95f5c608016561cab97da7d8a00ae7e360a16f4461bdb8913f6');
INSERT INTO public.agent_runtime_checkpoints VALUES (42, 11, '', '\x751f203cb885956d9f8000249c98be72cd', '\x751f203cb885906b58bfff7b7b81b2b631', 1, '\xff1eb351f424309b5c56060bcc460766f6648c548d8ec08b01dca8b74efbdac636c8af502f5d5ab52d022f1a7356faf6f55b7c4a6170c4385cf42c828fd113ffeee6b2f4c0504b45a4b84965cdaa21e4146f6f8cc32ae999ef6c2ba56553be1386625b36d3e65e19b4d42b5a143d06ab50d4f0c5e934ae6852f3c591e67fa2a407ad73c4ee042fd2a072');
INSERT INTO public.agent_runtime_checkpoints VALUES (43, 11, '', '\x751f203cb885a3659380013230c2ccc850', '\x751f203cb885956d9f8000249c98be72cd', 1, '\x20d6d20cafccf428415f6edde10436151a24e16ff495e53e836c5b9318b4f91c39d5f99fb3570d6d3fa1dcee9a35c99fae7cfac75d28d64aec0205d3af7a2518347ee11eb502cc0bb935b14058eb42057636d5a90803ae435c0e4e3e52f5e478e6d4bfab1f885cbbec73fd49ead269819ed56cda779bbabe50538bba3d7e7500331ee5ab5954280e8284cbf601ba7085c15960fe3d79eb1c75a4108b519ecc9d011e66b2bc');
INSERT INTO public.agent_runtime_checkpoints VALUES (44, 11, '', '\x751f203cb885b961b18002da197e3740ce', '\x751f203cb885a3659380013230c2ccc850', 1, '\xb42e907c799253b8f60b7dff652f022173db52eae1cd0fdcab663c230edca97f7290a703d93eefd65a0a367d3cff28c79ca171672ccc9d8373aabc17ce39ff2c8fedeb27284746e747b03ca59c656ec40882895dc5c76984d0bf11c750c30ca8e075996277f219c3306074947677bfd7a73589d9daedbf1b2e3dc7730bbbd10189ed');
INSERT INTO public.agent_runtime_checkpoints VALUES (45, 11, '', '\x751f203cb885c666478003ad5cbe7cee56', '\x751f203cb885b961b18002da197e3740ce', 1, '\x4bde1617f4e444a758c071ea58f25d2042e838865c65c3bf5514ab890cea2b29837d6fd75492930ed3df01a245076e88343322ec79e1f3a30b1fe24171193ccf3389a3eaadc4524d1090a1c2b14cdda5664c0a5dafd7080d778d408bb1a0c0182b40599b5c64c398048e27946e5de929a03e1e0d2004ebe01ebed1cb87554212aab07c44e7f4f5e6dd8a7a1b634ad46e03490b74dd25f6a47fd831060a563a8f67abb88b3c28d2113b838213e4ebee9ec707b480ba9a4b13dd792e521937');
INSERT INTO public.agent_runtime_encryption VALUES ('\x1364082d9c6822202fe8eecdec680039a39396b05d1ac4d270cc1785c88ecd46c3c7e9330782ac5b6068f4bc54be3ab2cee32d9b9d730fb164');
INSERT INTO public.agent_runtime_events VALUES (1, 1, 1, 'running', 1798578309.703668, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 2, 1, 'running', NULL, '\x681438e644b1b40a806ef73f9dfc7b90bd0ccda689ede1bac9cf119b29e70636e5', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 3, 1, 'completed', NULL, '\x681438e644b1b40a806ef73f9dfc7b90bd0ccda689ede1bac9cf119b29e70636e5', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 4, 1, 'running', NULL, '\x6962887724a1c632e2efa902f337981b27b550430dc97daa044dfa01f950b3e0fa', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 5, 1, 'completed', NULL, '\x6962887724a1c632e2efa902f337981b27b550430dc97daa044dfa01f950b3e0fa', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 6, 1, 'completed', 1798578309.826284, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 7, 2, 'running', 1798578309.841033, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 8, 2, 'completed', 1798578309.894989, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (3, 1, 1, 'running', 1798578309.900113, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (3, 2, 1, 'running', NULL, '\xd34ea0b870592d12a2466256a2c97e1c2cfb1530cc8983e9279eafb72ca557595f', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (3, 3, 1, 'completed', NULL, '\xd34ea0b870592d12a2466256a2c97e1c2cfb1530cc8983e9279eafb72ca557595f', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (3, 4, 1, 'waiting', 1798578309.953187, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (4, 1, 1, 'running', 1798578309.959406, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (4, 2, 1, 'running', NULL, '\xa26c8fe5a122d905b7d7f44a75280355a268b47be072dd36b454d63de4f8c76013', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (4, 3, 1, 'completed', NULL, '\xa26c8fe5a122d905b7d7f44a75280355a268b47be072dd36b454d63de4f8c76013', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (4, 4, 1, 'waiting', 1798578309.997559, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (5, 1, 1, 'running', 1798578309.703668, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (5, 2, 1, 'running', NULL, '\x681438e644b1b40a806ef73f9dfc7b90bd0ccda689ede1bac9cf119b29e70636e5', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (5, 3, 1, 'completed', NULL, '\x681438e644b1b40a806ef73f9dfc7b90bd0ccda689ede1bac9cf119b29e70636e5', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (5, 4, 1, 'forked', 1798578309.788237, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 1, 1, 'running', 1798578310.0862, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 2, 1, 'completed', NULL, '\xd3ae1728d7a2ba12dc7b7a2bf65645e4d7d70b2c2ca7823d16587179aa4d1bcf9e', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 3, 1, 'completed', NULL, '\xf8473d73a5acfbcacc09668e7b0b4cf04e1b715bab6810dc212509df0912fc0e3d', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 4, 1, 'completed', 1798578310.138148, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 5, 2, 'running', 1798578310.144882, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 6, 2, 'completed', 1798578310.180635, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (8, 1, 1, 'queued', 1798578310.186001, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (9, 1, 1, 'running', 1798578310.197959, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (9, 2, 1, 'running', NULL, '\x8e110a761039651842c8d500ce99f1347c0a25327533cbea291df339046048d0fa', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (9, 3, 1, 'completed', NULL, '\x8e110a761039651842c8d500ce99f1347c0a25327533cbea291df339046048d0fa', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (9, 4, 1, 'waiting', 1798578310.251917, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (11, 1, 1, 'running', 1798578310.263928, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (11, 2, 1, 'running', NULL, '\xb48d1cd6530afec576f3d2c067801849ada6a0c9d01885ddccdb4f8168ef8b7921', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (11, 3, 1, 'completed', NULL, '\xb48d1cd6530afec576f3d2c067801849ada6a0c9d01885ddccdb4f8168ef8b7921', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (11, 4, 1, 'running', NULL, '\x3993000a7f32052387e7f371cfdf17814d73a12802f521e2917fb304de79a77b26', 1, NULL);
INSERT INTO public.agent_runtime_format VALUES (1);
INSERT INTO public.agent_runtime_format VALUES (2);
INSERT INTO public.agent_runtime_gates VALUES (1, 3, '\x22b60441e18b7a046d4d0013b3068c50beb422fc53c0eaed76', 'approval', true, '\xe9dc9df934b8eb277ff8006d1e3b7f5c9a16c95290ba7c1e75e6668f6a4c7fb7890e465865a3405a6614fd59802ddfa0e5dd1ca407c09c4b62b8e16ca07fd008dc8446abb4fe691f5ed329001d5906bf90b52103006c553ad1ac55cba5a21d9abea0b8d9a72355065cc069da782a90bee7346742b40a3edcdd47aa432bc8c5dd9981d2fed31e0e32e9e1933765f6ca26aab179e8df3f6012bb1cb8691dff45f4364e0f368be1e02b3174be2c7fa9c02b228712a8e828403ab98ed3c4501f94044821b578a4bec04090c21ec98a4b3bd37664fb4be25ca27badca41ad6f22d21d', NULL, NULL, NULL, 1798578309.947405, NULL);
INSERT INTO public.agent_runtime_gates VALUES (2, 4, '\x91783e3f44edf0782ab2be24a17f96c7ca875ad137b9a3842c', 'approval', true, '\x78d7c2cda64b4d25d02cea7eaed735d817dafec6ddcd8b9e92d811332df53d0c84bc012ab94c6d7e220afd8935783d0e8e07b282ac470e8a67036368ee7c1fb549659ef867c5d87c7560170dea7aada369140547470d51e3701d692dd38abb7a055e7fa94643b402c516b561d6c62906fd6b5f2b44588b255ce7260c6719f5995db97cb53060500db5655f015664d879eaf591237fa2b9df32a178839bccd3095a2c1d741d75db474bf5b2bf89f6aafb15c7540520119cb8dde75ceba6cb9f65b4a3adbd384da80fe17c0681310858ac6662e797156fb91ec97ff321c7c0', '\xbfd54c0f1aec586fdf998e0551ceb5a9d6756cc592f560130957d9ba34417e502443cb9fe088440341645f4b951fa2b6f08ad4b65cb8251e22918440a374b6e9d45c48ceb6cdeebbc630ecd20974452dcd599f57e81d206a7973525b08d83102c08ba7affc6de42cb1b0ffd5c6f8f9', 1798578310.018446, NULL, 1798578309.994105, NULL);
INSERT INTO public.agent_runtime_gates VALUES (3, 9, '\x179bad9b372592345e01811fb7ecef7ec6afe9047664f1ea36f10733af90de4a6b', 'question', true, '\xbdd22e57bdc6d1cf543845e8d78029b7188890ce16e2b9d9fe8858be7f2ab7d1ce29a3da6861aa8396fd5ccb843e458462b4fbf8ad3c71ec22552ad92d5843851335475be64dd9bb370c665725ae7d6b212d728296', NULL, NULL, NULL, 1798578310.248108, NULL);
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x6f5cae224d0e54f2ed74b10041fb23a4dc1f750f91435b043007c2a010f79866', NULL, '\xc04079e18ac8e4e2e3dc496eb17b98d553f465ed05524e6c48ae2172cdd92e72740f3a18be6a6d67bdae5d60ef94b8188ad6b11f2f9bf2714e2799b200827135ffc37c11f2a491a65386aa09fd40c4146a4acf0eb3202fde93379808209385c6a1ec6a02');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\xf352bfd22745f1af7a39e32fdaffb1254257704dc3ed9ab79e38e33b06eb5c66', '\x6f5cae224d0e54f2ed74b10041fb23a4dc1f750f91435b043007c2a010f79866', '\xb7befc5a495d61cc85f7d4d919c8b147d2c14c31d93f398705e7474e85c5fb0ecf0f71b93d8e2a49e32476b2397d1335b3d9913bc7e576b7b66179c4991bcb52459a693c7ac4c3193171c7c3dfbf4a352c36378039d7f17a530c31b96c54f53db08fce2e97aaae9df785cac9f06c20780825bec90fcc1e18c45c5cb67e1dc10adc26e3cd6156408a646f32f6d2ec7fef74c9a263d9');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x31e2a30efe3053376da2727ab9b615225441973baf439493ba546fae8ad14367', NULL, '\x34af5756a94a8a9a2f6676cfb0970d5ff4198ee8a7a6c01cff0b3c24e74f2c3620771203fb1f693924e283eb7fd0c305ae81efca822be796902700e8f0d8f39d19681fee0619080231');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x15bfb11ea751abfcdb232f91643fc6cb0238b6294815243ded1278f43bffedfd', '\xf352bfd22745f1af7a39e32fdaffb1254257704dc3ed9ab79e38e33b06eb5c66', '\x6a6fe2daf7311adeb68bbef53a9bac4539c451d1b6742623df4d3b20413779d27f8451d74e9c80229541a63048f7f2c20ca843a9f723942e0c6e3df0b2d2f6ec85d45246069dbebc255ec14fbac6d56b31bfe5fc6896f63f6ee796c778239c37cf02e5379e27717b20d26e6434c93486bf0c834fed88e2403b6ad1455590c1dae887ba78c445e3206320a252c0213f6c2c09');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x0efa2ceb71a6249f3099697aa30c80f9c39ed76b89bd5d1e5f5162904cf48a25', '\x15bfb11ea751abfcdb232f91643fc6cb0238b6294815243ded1278f43bffedfd', '\x20da407b4ba3cc27a1f58e0ecefc2337468b70a2582437fcf04af3cfc2e2d2e065d9487fba24c71251ad56ab9f3d5d25db0566830c499cf28063321fad903be53beb39e6b83f5dd1161b36cbd2e0785e29511bc3d0eae8f83252112c1ee459f99eeba4b531af820524c3dc3acfe985844a79a7eb150016bf96196939b8c17f11e082b557cefc8a8000a471468e5942a3f465c1894964ae235b0b058d49748ecbc4fa870950c39924cb86a731');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x353cb07a46cf68d2719d23166b66062a17471eb1b8ad01228962965ce8326e55', '\x0efa2ceb71a6249f3099697aa30c80f9c39ed76b89bd5d1e5f5162904cf48a25', '\x0df8bba34c463d7398a2886a2a49f878b71742b7c80309a94eae27d3909957c11a505a024862f35fa5f18716ef54095ad08b07a734cffdc0f05b0f180d7cf3c7aa7bcb06224b56ecbdb9f47e3c1f1521f078e5b24ebc8bd97ac4fc7c1c2d70b3ec9d4877032e76d2a4d0fe27bd7a51d4f600e29bc1026b987316066cc9ffe1846a220e9e953c949ad356a7c2c448b0d93f197a3f7a211188fc5610529952bbba97d2d8d6374a3f900c653c0d64');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x66de1ba18b30def6643564f603df0b3e5e008a2de08f4ee7512a05a2e34203ba', '\x353cb07a46cf68d2719d23166b66062a17471eb1b8ad01228962965ce8326e55', '\x7f674c3b8d0dcf193c5feb00c6a7c0720d03f5773af87665eebb90dd8411e1a26de122f9bb2f0b3f705fb5120e6504c02c718c658cd08731b934ec02a658fea7d6fc6f2a746668e6c85234cd25851166317dfe0722ef16a3b67f99eb38e180309672e9902a1f6bc6cd8c3e9777b6584750236035d6d0dcf5b78a971026e3e0154a3d4a6d5dbd0e37bcc85088d50e');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x1ce3ac4eafa505978f1e8c97694b30625063afc3db110dd480b2c53cf5eebcdf', '\x66de1ba18b30def6643564f603df0b3e5e008a2de08f4ee7512a05a2e34203ba', '\x14df7a97dc4f279d748d7807c05a58a53ebe6b1c84acde6a0e09adbab7700a484338cd238cc961ec4df1659d7cfaa40cb7bcaff0c1ec69dde2fcab7d559a3688315104c04cb1edf05421d3ffe95a71d5de2a4a39d41f9cb59d531734d60c263a9af9f0e170e6882e0b21');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\xc3d356544c703c4a2a099f9e62e7630a1ba80585663b933e592a8322c6c2897e', '\x1ce3ac4eafa505978f1e8c97694b30625063afc3db110dd480b2c53cf5eebcdf', '\x31b0cc0611c64b1fecabcc9441f1c27bdbcaa6e9b453b262a90a406e1d8366c1994eb706ad0bc3adbfffe843f8a331fba24df55d36b999d48d4137e44455c76b2c15c16a155c5689b78ef1a4c890a9b9046ee0e9f1d18a7336c9352b974737e3e5cfe5105c569ccfcea28985e411b0f521d310bfd234fe1b68081e8276560df6735cdadeac6187a470761dcdd80c2abfaad26cab');
INSERT INTO public.agent_runtime_pieces VALUES (3, '\x09d14312dc16b6153b73c299da737f11867bfe5dd4c833bb3f8b4fac05cfbbba', NULL, '\x9322f4265a57a664371e7986a8c6b098e5bce87536b91ee0e9549a9dd91ee820afc71bd2190b2d62c1100a6912b8ef7dd08408c6f57d076d9f587a9b4cbb9697f48e3cecddae0e01b9fd1546a4d2d47664bf9c086ec7cc1bb746bcc57db2cb9b1a62268fd362af');
INSERT INTO public.agent_runtime_pieces VALUES (3, '\xbe70e5a0f968ccf56ec272bccdb4c5df21c83032bd109d5a9e402061afa7d57b', '\x09d14312dc16b6153b73c299da737f11867bfe5dd4c833bb3f8b4fac05cfbbba', '\x1afb411a91b8f293378ad8e365967736b98201076c8c6fc81ba072c61c237b667cdf5e7647103c9e4d0d3bb6ae961dd4f5dcbf45590e8599a5637cf226f9a14b29afe62feda2f8899cdc781004e4e6f2c6100354f87e0fdef2eb2d3f42f417590a775ce1a7093c05d8b149892b362dbb29f08d54c2e5d996ef9b451c6882a0f882c705e76b464fdb33ae7e23faa3972ff91f78dc34');
INSERT INTO public.agent_runtime_pieces VALUES (3, '\x31e2a30efe3053376da2727ab9b615225441973baf439493ba546fae8ad14367', NULL, '\x8fd9da6d60d327bb6b60072f7873c8cb65016c967fbf51b49dafc76543c75863727eff20cde05065cfd87029550293fe496e60ca3c558f48a04114f54895da3581553365045b0d617c');
INSERT INTO public.agent_runtime_pieces VALUES (3, '\x94112aa48a9ecc84913ea47bf4e3efd519abdf484fec8cfdd642e0d41ba84f4e', '\xbe70e5a0f968ccf56ec272bccdb4c5df21c83032bd109d5a9e402061afa7d57b', '\x167870144390c4584ca4f42b865363dfd215b73588c779bba836c521d6cd7d09f3667d712855ba86ec8ccb4f6b9d40b009d17e8e2b65595944521f8b9268e641ca7df6c22a7468ea16316591a6aaf54bee940bae58dfc468e427af495468c5127147f8c3191137b40d9e1abcc35a36ab6f8b413d042e5f8644a1d7a1f0aa9b3125d50252be1d7b6da2a5a1e65a1858e9fde7');
INSERT INTO public.agent_runtime_pieces VALUES (3, '\xf56394191bf558ae092f5b26d596402cc8288e7758f2d5db7e4c9e8ad06e4b61', '\x94112aa48a9ecc84913ea47bf4e3efd519abdf484fec8cfdd642e0d41ba84f4e', '\x84a89707e47868f7b5ee46855104fa224775343921a049d403cffdda940cb628a6c266a8c58f8d7c6c900308734bf6c28e6993c9c6276d17cf7b1dd951433b5f7653fc6816b0681b7d261cb2faad7fddd6024f9d21bc631496870977573315a6d4c1d94a349b30005c74191fa7318ba299e51a1d5d7c659aa6b271296b3ed354f97b520d3ba299e076a68ff8858d7cb7435439cb91fbc69418668e1c9ca2b9bc367b73eefe8cff879e139bb872df12');
INSERT INTO public.agent_runtime_pieces VALUES (4, '\x87224d702074ad944864e7fb0cad83f75fccd64d58b7c260bdc3a50124b1a5e6', NULL, '\xd8f5d703574dbf0baa12006c76f83d7711ea33b66dc3523c2c4573f1d8fce883bf2be8c03992819fe1f138c8acc923a59f1dab77ac13f7fbf5592116e44d0d82ca4151a3c28d92889169654805911c6f79d2256adfe3897d250c6dd936af32549dd92c737dd8b3');
INSERT INTO public.agent_runtime_pieces VALUES (4, '\x20142e013d05817665f75258046e79a016c19103a2830aac5e09ddeb5a8fa9ab', '\x87224d702074ad944864e7fb0cad83f75fccd64d58b7c260bdc3a50124b1a5e6', '\xed8f05c4d5b70513bea4011659ccab9fd9007894c3d67421dfa3181f1b65c8a13ce74de80cc706d4fc73332383818592820638aa387c0ba019ae5853052c95fc628c7516c412d20fdddf5c5f5d02de5de32b49743b7b7b35e3a3b82390544a0689c03da021bbdb93d2c60cddc3e74da84382f2b0a3cf8b517a31aab27d14e1a6ba99ed24474eead9669ea9de95742658fafc2b1c64');
INSERT INTO public.agent_runtime_pieces VALUES (4, '\x31e2a30efe3053376da2727ab9b615225441973baf439493ba546fae8ad14367', NULL, '\xde3c39ab2ca0a5015e541959c65c45cf3f4089ca3889ca660657f0d5f8607e32c8beb5dbf1e2a29c85d885f335dbc5bff8a913d1978cc28610fba4f155177a0386ba5bdb900390c5f5');
INSERT INTO public.agent_runtime_pieces VALUES (4, '\x17e26047d1899dbec83516d015a9d1d5e60c3be7f3dd69a62e74ee8d45db735f', '\x20142e013d05817665f75258046e79a016c19103a2830aac5e09ddeb5a8fa9ab', '\x93039b49329d2b64887e0b4f935eade85e9a4e433b43c081a01edd9611a3809fea40ab4342792ccee30c1a0bc11546da9ee957d497934ebe11b57f70e4062e83d5e75fa469bf78097b71429c7626bd3471349f5c6b4bc68a4e34dee4a47112b995794678b0316559a575e9d6cf2bd75e38f53f4bf286d446c42dfdb3695423847c6d39820b1d0a44c4bdaa5fce0c1aba578e');
INSERT INTO public.agent_runtime_pieces VALUES (4, '\x4fc52a9f5bbe7f5da3c2b97be1606bd8cd2b327669053b1046de29d1f5cb049c', '\x17e26047d1899dbec83516d015a9d1d5e60c3be7f3dd69a62e74ee8d45db735f', '\x829681cc5ae59955995215f71577c137399da6a29bac0d77411aea59bc277297a897d83f2b7df599f56f575498982ed14e3bbe28979c9a341f06f5e5ae761526b8a9fd221ecd5d00504e2516aa53b870b8d0caeb6d0758fc82282f7dca990bb900eac290caad721c7c4312c3b6922b859867b54a63fad79f4582bcb40b8bcf20b5d9b76b52fc64b15cc2d36b1e53d6fbdd86bb3c3ff8cf6ebf61b68fbdcace539dc439da0b51cf97fc046b1a62');
INSERT INTO public.agent_runtime_pieces VALUES (5, '\x15bfb11ea751abfcdb232f91643fc6cb0238b6294815243ded1278f43bffedfd', '\xf352bfd22745f1af7a39e32fdaffb1254257704dc3ed9ab79e38e33b06eb5c66', '\x9eb4ea15238b80c3f5d6b487c7ec77cb6c4f4f1f87d548cb0b130f1be469b9052135bf52944925b00a9fc4e26fbbfe1c8fcc1a3a12849144d6230c00d256dbbd716f67121b3352cc52486cc34315fa364e903900eb5bfebd51d329c9038c1cd6ca4e747e3d83051fa229057de1f9f974658384c1a63690d69cb8ecc572ce0abed07dc9f5bb92b299d071886c7bd13b79e13b');
INSERT INTO public.agent_runtime_pieces VALUES (5, '\x31e2a30efe3053376da2727ab9b615225441973baf439493ba546fae8ad14367', NULL, '\x6afab03e632079a057a677de040a5afa77365128e50400b7c032d0aeb89caf35b96c145f57b754a93626c987b4e96d40c63617c1935c29b26b6107aa27263b3d2ce2d75450a5c1b988');
INSERT INTO public.agent_runtime_pieces VALUES (5, '\x6f5cae224d0e54f2ed74b10041fb23a4dc1f750f91435b043007c2a010f79866', NULL, '\xc8536ab1d6a7bb597f60f063d6dbe082c1de2199597de7818dde22d09ea5ac5d16e361ad0b2eaae8d37b2495986c9d5b506f625985a4b1dfdaac62292ec7bd0507d33e3867e98b1bb17c8820f9212dc66578d6ebbc90f5b1b4e81c7181686976632190f6');
INSERT INTO public.agent_runtime_pieces VALUES (5, '\xf352bfd22745f1af7a39e32fdaffb1254257704dc3ed9ab79e38e33b06eb5c66', '\x6f5cae224d0e54f2ed74b10041fb23a4dc1f750f91435b043007c2a010f79866', '\xbe31e47802ebb5677f0b482eeb5ed0fb5de1804b092e30755e07a0a53e2a4d7ed31b0dde9f092bebdf86e3398988e4095a8ff921431cfe969869313452829f0a39973153f002148edba8d22108a068a570ff20c4e525098fadfd02db8936c29eafee4b806138dd855837006f2483656845b2a3f9d9a84fb22bc4a2a546663f016285b9b79cbf7b9ed5452c90d459687da5fe79f7d9');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\x6f5cae224d0e54f2ed74b10041fb23a4dc1f750f91435b043007c2a010f79866', NULL, '\xcb69a5e3937788dd2db71094cba35945e5404e5afe84146c9e814b452a07f8c55ab46143b0535147c4129557cf93206518048af5765198d37bff7f3501bc4d6960c350e3ec5f929c6d8005770e5ccde704ba0fabb9f22b377fb82b206171e72d81bcf8a7');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\x61809ec5e74b2241f2a748a68fd9a3e1015922f5388eae75816a9ef9edc5f968', '\x6f5cae224d0e54f2ed74b10041fb23a4dc1f750f91435b043007c2a010f79866', '\x8e0573fda6feaaf89a8d6a9f12b0036ce8c34295be64eaab7473067139486ffc5623331dde2c887ba7a673f617d0b77b1720ac9ede5953cd5f4666dbad13fb85ee7ae4e84e885e7f7336e82cad0a47ea2192ad1977c8bccd4d8232f02d425d9f36f800e4e9024bb35654b545a5dd6c0470220c948bf4c7fd23515b48dc563d7a4aa0ca91b4f3ddd1343da4fd2b2284f58428c81363');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\x31e2a30efe3053376da2727ab9b615225441973baf439493ba546fae8ad14367', NULL, '\x6a8a03ed2fb5ed9a57f44f72d7e531ac7b5ba481f9a4940f17a813382fa6bdc8888f87deb78d8ceb8046ea632b506748d3fc0f4c283d34363e2931ec8d9ae88a29308b31c78306bd9e');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\xbc29d80c7653fad35009d8f01e48b03a00854eb745fd562613e25976b7e1b68c', '\x61809ec5e74b2241f2a748a68fd9a3e1015922f5388eae75816a9ef9edc5f968', '\xdb775c1a77f22d6b5e929a2ec30ddf39c1ae35833aa5e9b2ec84bbefb2b7b7f2d5c459a5ec87f15c520096db5bf3f42674428bcde3e4a0ec610a5233ea2da2772cbb93656ccd5367d34892de4474e1bde25e7a200816f6fece5e815187febec092c35e91991a03e881840d4dca0bd3793389f8ef46ef86f862613a6a1989658e207c5d79dc7630c980463743b79286c18e05');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\x569afd45ea5e72e7e9e4714fb85f93e7ab776eefe3928fcdc59e2c3537403081', '\xbc29d80c7653fad35009d8f01e48b03a00854eb745fd562613e25976b7e1b68c', '\x81499c6d499f5cdfeed54a24a19b000d7361095be65854784d04245f7e522c7b13df5917ed647791c32ecd8e7d5e5bc121a8660535b7619303bff0fe37f71c802d88c9345a05f7328cce1f429a4e8a255f7819052f9e14cb235193d59f6c24890041e898889c5cb108dafdd0080f8e725c53df1c821f0beda10953ae81eb69dc552aa268356e72e4b38221c6f74a8344ae0a7d30a010c0859d1a91fb9c0a12138f3044497f91ff0289afeb45');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\xf677082e074df766b2ee94b4bb57e5842a067652d11298eda66f271008b3fad2', '\x569afd45ea5e72e7e9e4714fb85f93e7ab776eefe3928fcdc59e2c3537403081', '\x2756ea39b5f56ff131f523ec4aeff085316cdf27f05224122da9c49168e6254f052e76d524492095562f7f34153ed6414ad920a28ae1cba4e2bd12ffa742f4e42e155d21e6dd3f37e9a5974b4d00dee9b89730982125cc645467abdbd1bfcf2d181c9d500a9aed037d1c7703a1fe2a295cf8b4e0442ecd7cf2c7c50cf750a35784db2e99eca2998a44f6821bc28bae92139386eb6d7cbff9c7ca8141335c7065427b3602fd495ef105a4916be7');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\x3b383f5193a121796e8631c658a73779310f6bd67a8d93114992e8e6bb6ce61c', '\xf677082e074df766b2ee94b4bb57e5842a067652d11298eda66f271008b3fad2', '\x0de11d6dedb9a5241b6d2b87b7b0757499618ae9c8c2369bef3fadc1ee50885de5cd8b038a4a35ba6ae7393aedf75b4b4bc40220802115a57b881a2b41699bd568f9baab0d1439350489c48c4d828e23059629f350127b7e2fb7fc70c5c2b9bd2202b7dff47ccc669e3092b3f9ad78e43398c71194dc379eaa42711a33d26e543964d4dc45f5283420468aa536c6');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\x6cea1bdebcf37d84f02284b52421a4d6c1be420e73ecca583a367bfecea4f83b', '\x3b383f5193a121796e8631c658a73779310f6bd67a8d93114992e8e6bb6ce61c', '\x88666daaa94f83146fbb5e0611ee5b67fb640a36f43c650968e30f85a8aa530a71858d25939ae1795a5fad7a2f6b4f82b82e87d2a3fdc9554186d92aaf7011de16b24d8bd846771c8f12db8d084f4389700c365a4bcebba2115d470201e5deb21c7b9bb09a0b09953b46');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\x7979dad3f57a7408a1f07ca6ba1d64e72d4b260c4181b5650a144b909f68aa03', '\x6cea1bdebcf37d84f02284b52421a4d6c1be420e73ecca583a367bfecea4f83b', '\x97c7ddd773e836d559c44f824bff2397eec093438424fe8263cda74572228dcc159125e2dfe72daa852b57733102a88fc003cba191bfaaf0be55253e45bbf9ccd35bb3636b70c3827cebc50a21416c35e3846d8edd817f9265c3e6f184c102e68a6b3a9397e177fc9029484db57c4016622e9b6c51e2a94b6f6487cb45f57a26aee8bd135c82b9c57b3916050501c2c942d661d1');
INSERT INTO public.agent_runtime_pieces VALUES (11, '\x4636e1b0bbf76f87632ed11ec0b2a6588ab64c9141776218225d2e9527e1c5f0', NULL, '\xe5e1e66f29d3c6893b42adcd9220fa9f1485a7cff39f22f20adf5f9c44e2b6336349dcfb7a9381c045871d9c533c25f5398bfa656454718cfa6333626e9c10fb8e359f51fd228a23b1a8e9b67e0673651a0531212bd1cdce87549f76489366567f10d81d0b14a7');
INSERT INTO public.agent_runtime_pieces VALUES (11, '\x67b4ec8f9d43ab8e36487c92dd61de4452c4313bc7b5b6071befbf1ba9d6ffb9', '\x4636e1b0bbf76f87632ed11ec0b2a6588ab64c9141776218225d2e9527e1c5f0', '\x110866f7ad585ac4dab4cd121ab8bdb68a97b05fac646525562940959415f37e31a39d9057c724859479d4bfa10a1bfcbba0b8f9368aeb57159378bfac939290d75e923758ea5cf2e4f6b432e9f94c69b4956356c531e15a6bbebd6cbd256b6a69b6dfa50f35c75fb11cd4332f64df3b59dc9107cb938fdc4c791ed48042c7eb94aec652259d13160afdc735d040ee20a8ea815d90ce07');
INSERT INTO public.agent_runtime_pieces VALUES (11, '\x31e2a30efe3053376da2727ab9b615225441973baf439493ba546fae8ad14367', NULL, '\xa54e9807d1899e6eb5f5a6f3e6faac8a5c64ffe76eb1280a8af145a76fb5bb4de99b504d7c01b1ba88652f0acc44f7c182554370986bf077777de7f371ae09616757abdac5124b65e1');
INSERT INTO public.agent_runtime_pieces VALUES (11, '\x7b9dadd2ab26e559a393f2ac472a536387804a3f2f5a338d0b3b37bdaf06476f', '\x67b4ec8f9d43ab8e36487c92dd61de4452c4313bc7b5b6071befbf1ba9d6ffb9', '\x15c8881080c71c1604b9b976f5ec058368370df9305244f15e94a60c9ae7e72f19df09e810a8ee4b6d0cf1ddcce88d35cae91468e076359ced82298a2e4ba358effc011c5ea27e5984c9b4d5d0f0ead3bbee48d8cb1b543fc1a1bc4f707f67569248e50d3b6a017a61793a5b624ec2495f318c63ddb9117e5cc4cc955689a5c2795cc96b5a313a6615bd1fe159ba75e93e14');
INSERT INTO public.agent_runtime_pieces VALUES (11, '\x3b533ac0278f4e4f0f4be061c27a6871d39245ecd0d93d12cefd758128e3cd8c', '\x7b9dadd2ab26e559a393f2ac472a536387804a3f2f5a338d0b3b37bdaf06476f', '\xd3d82146942ecc7a72463fcba4f83d0f991306a3d172ee324295c655857326d1e0db9753a9dbdf67ba337eea987037012758bd05143c43133d9388d0526265b9039e07153de746f1260ba93d0957a5022f8017f2e7aaa6bbe2ac78273261c89534842116421e2cf034a57f1af3e5f6f1cd1c4027c45a979450f3c79065a3b7c70826f3d8353db514ca5c96cb05628532f3c7a7507100d1626ce5f4df8f9fe3aedadaea87b3b472c53704d07d9b');
INSERT INTO public.agent_runtime_recordings VALUES (6, '\x246e6c45a4d5f515fd64ab7a43b3caf31e092c198307963901d7a873a60c46a64ae9881317bda79b3adae083d6b8a8ee6c13292a37786a02dc36ffa4290f1a27f5c8137f87e9310bf85b0a7210a7013145608982882a7169c7d607ad7f8262410d4a1b11fbf19bafedfaef3336498a6a9395acb16e3226b32251f3e3b18466d1bd09a05db82ee0f6a3b596d3cd1314d75c98fd9879b65d271420ee88c61dca10bc4e609eebf545258837d44093dc902c8e437514a691e06b28e1db40290f6832b349027844fbeaa9a60400d1cdb6781e6caab4274e483562c8ebf399398aa1796d1c0cc8cd8ffc6961317ff5e8f6fc57912eca257d6c266eee8b1c');
INSERT INTO public.agent_runtime_runs VALUES (3, 'agent', 'waiting', NULL, NULL, 'admin', 1, 1, '8eb22068262742e8b8968a08aba506e7', '|1|', 30, false, false, 0, 854, 44, 2, 1798578309.900782, 1798578309.946139, NULL, '\xd884a4b8414258eb9a40f1c39996b14dc380b7ecd219c65f2ef2a4e2d88e3bebc23b79d2e6b878631542fb', NULL, 0, 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (11, 'agent', 'running', NULL, NULL, 'operator', 1, 1, 'b513e23d66174acea49e27c9b2af3634', '|1|', 0.1, false, false, 0, 854, 44, 2, 1798578310.264682, 1798578310.29962, NULL, NULL, NULL, 0, 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (6, 'agent', 'completed', NULL, 'completed', 'operator', 2, 2, 'ee82be136e644069a368d83d57f857c1', '|1|', 30, false, false, 0, 870, 5, 1, 1798578310.089634, 1798578310.178733, NULL, '\xce9684635ab88cd801d37026c644c82b3c0f49c1eceb455eaa27d34a13665057428084c5cecc5dfe138902', '\xf61c184866d28ee83d8ea93f3618577faa7044e50a16b84c6b7f23266d95fa1bbb9a133c63989622c865a9c8256c7057d9d6a25c77afc09d76b424', 0, 0, 0, NULL, 0, 0, 1770, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (8, 'agent', 'queued', NULL, NULL, 'operator', 1, 0, 'e9dc7e70d2d74616a7ea627c6a624170', '|1|', 30, false, true, 0, 0, 0, 0, 1798578310.186752, 1798578310.186755, NULL, NULL, NULL, 0, 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (4, 'agent', 'waiting', NULL, NULL, 'operator', 1, 1, '0edd13c5a15b494c9b558413046d9ad4', '|1|', 30, false, false, 0, 854, 44, 2, 1798578309.960037, 1798578309.993137, NULL, '\x0d1d78e967b3684d01d737411fce1b3dcd829e6e6a76fc605990f59b3329a55d3d0d4dc00d17cdd7b83c19', NULL, 0, 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (5, 'agent', 'stopped', NULL, NULL, 'operator', 1, 1, '', '', 30, false, false, 0, 0, 0, 0, 1798578310.0473473, 1798578310.0473473, NULL, '\x2915c4dd23354b41d23a6dc1cc7c0a86cc3661a9fac930e3ed1e1356534d5ac5f9e69965153598aed03576c30f43ab46ddd3a20fddbd7a3953f392c305e4ed9fd4ec7a398c4698b3646666df211c74c12d', NULL, 0, 0, 0, NULL, 0, 0, 0, 0, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (1, 'agent', 'completed', NULL, NULL, 'operator', 2, 2, '4cc4adce1cb847c0a39682d7e837a8d7', '|1|', 30, false, false, 0, 870, 5, 1, 1798578309.708548, 1798578309.893218, NULL, '\x33f3880b71fe56b0ed13464465540ce72e5465c888c295b5d0ebe876215bce12da353bd65bca93b8bcc87b', '\xf7e63d292c5a519ad3dc07b89eb7b0e5893220d7fd99e2e3956c6ee1d6ffe8ad42dacdb72343a088d89d8c11436202c89f643b38b524cfeeac8f53', 0, 0, 0, NULL, 0, 0, 1770, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (9, 'workflow', 'waiting', NULL, NULL, 'operator', 1, 1, 'd941678d37ad499b8c333e8d8c91402d', '|1|', 30, false, false, 0, 0, 0, 0, 1798578310.198799, 1798578310.247063, NULL, '\xc35ea004746ae354250fe8ac0682c3c938d9ab8dc5d98939a2600b935cf76a7d03ec009a58eca129fa07f3', NULL, 0, 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_threads VALUES (1, 'completed', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (3, 'waiting', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (4, 'decided', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (5, 'forked', 0, '6105f4e16e4d4fe1860795b1e5989c95');
INSERT INTO public.agent_runtime_threads VALUES (6, 'replayed', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (8, 'queued', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (9, 'workflow', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (10, 'default', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (11, 'crashed', 0, NULL);
INSERT INTO public.agent_runtime_turns VALUES (1, 1, 'operator', 'r1', '\xa6820738184babe606eac5b89deed13a577189cd9420bf935b5bfea353fcbdc42c', '\x824e50372f5c7449f831a6774048ea5c2fd8064394fb2ae061695f0723b9c2611c1759a578e1f9489d6d662fcdffd3fa58856cc475b42e39299b971170dff67da4472eb046e78068ecbdb501fb5637d189b65a1560116aa3120d028eca0c86a28218ae77a4f9501c', '\x09635acf16b6e1f24c625a9e948c05d15d31dec7991c4fadf1dd3445852d80ccb479ccf34f7a11caac06bdb051750a0644f5c2a6024cef', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (1, 2, 'operator', NULL, '\xa7cbd172d81fb8f00e554ce46d553550c77545a616472cd511456393531f199c88', '\x6c7dc0cf99114a964b9ed01ccd7d5fec58639d7151bc867243dbbad83566ff8ac463e4016c38a904d5a241f1501eb07e2d82f36d7add00aee4bbf30c304b1bdfb22b5914e35689b40cefefc766dc56cc6510b5104c25d544d1bd073937202d38352639b72b24aa239366', '\x8e1bacbc4fe969a721aedc0b8249bc729f620b9df9e9c1813d3069fef7de24714e61601018dba0247cff20ab7277d8198de902417720da', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (3, 1, 'admin', NULL, '\x28d33df3c11c2b581e6bbd4299adcccee86402cbf9a2c4571ba7fc6817bad0c538', '\x93ea3d886ddd977e69601261aaed4ccfb8844d122efb390e55d1f1cb5c9c3ba7a9be88b6046f2ec77f27b72738a7b8d99f0ae0b1f2ea6cfed70508b463b56e098656cc7071d1b1932c726ff5c024c604b57f2a73c57719bef9ecd8a09355640961aea6ed597887a2d1bd', '\xb07ec05ba39a30ad9cdd1f35a22ec3d251ee8db85504b9e51d8719b949374916376551260dd7746a286db5', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (4, 1, 'operator', NULL, '\x28d33df3c11c2b581e6bbd4299adcccee86402cbf9a2c4571ba7fc6817bad0c538', '\xd541d316052915669c84f37e793891632cdcaa71591679625fb339d0e8eaa54dedd11f027b9b229bbca91eab068332ad7de211a477830bef828f51e19fab600aa09eff2a850563cb9e39fdd1dcc1f3b0d7a61474d3468deadc115af0428026022b7c534a3046ae4d2643', '\xd5c2fd7cac2e2924d36f3ac00c13beba6b5e24cd738e55a77de177f389774979eb1ce92ee580bddedea518', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (5, 1, 'operator', 'r1', '\xa6820738184babe606eac5b89deed13a577189cd9420bf935b5bfea353fcbdc42c', '\x7c2a2a79444610692884f9ff7131129115f042d68a14c3c8cae38178486c0d640cde987bfb5f80a056de9f8de4f8b4c25dc5057fe48e846a8713c3a9ba120ee2272bc311c24b11139f11728350e0cf7d699c13fa7b6e84018c56ba6bfd0b3b4130cc5af41000687c', '\xa16798e46ba26f1837a4a611a4ba2b279bf7d386ca76d0777b4d2b72b439b9d694dfb574bbcac459f0f75960df0703d5e4f0c3bb5dfeb0', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (6, 1, 'operator', NULL, '\x8daf3e8cf4b209215e765b530c9da814086a14742ab852258b27413969a1d9764b', '\x0f3fc6eb57d3de2000ab91fb61fa408f0f6cdc55934d9aae10faa706a1a25ef0dbd25598ad14040214ec78bd641851be42e21eed973e458dc622cdd1fedc4b0214ccecd6de2bda3c9d64dd51cbddb447ebb76185b2812c596668b7819266a614047f952371639df3', '\x0debdac6bc482b0bc705d7734f326a6d4a43a24274ff918ebfe54db259bbc895614b1f9010eb7695937d308d379547109bbfa7560d734b', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (6, 2, 'operator', NULL, '\x93664e21c81401f2b0cf3a6993f61766d3fbf55f82da478d54e1405d7df0559622', '\xeac636a7b68078c587ea936ce67fd82028d4b009a2022b1a2476499aeeab9d9375938f8b8121a6ea8be72cb2bf1f2362d1780c4a0a94891225b29186594e749c1234fd4667410c3b5fefdf9ede4c4966f3e01c029492b930cb9f7057b9541b27b834b3da4a4c33b1cf72', '\xd272f7a77a18d69c6c745c4806dac7bf0338055701f3dfeabe2313b9ed49178cfbf950f48755ed798399f9300878d02287a968aa1348a6', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (8, 1, 'operator', '95b47d800d724bdf8470461d5eca8cbb', '\xf262d97549d334647077a37ad3764e17d73be8fc8fba9f57a753ca6fdadd8507a9', '\xc21c344858063d4126606115816971101dc2e911ff21c3312b223b8c2e115f075fb78a0ac84c716be8b2f8fdb6a84bf7ea8664668b36f71c4adb90620f61809478db3c1cb2e1028a0fbbe97bc5f3853ed09f7fdf1f0988212794e4bc979ce25d3369e209c6d9f4a191', '\xa98a4efefbe6f731709e4c2fa4ca38a2a149c027403e5d72c7eb90030a195bc7dd52343d3aaf247c2c9555', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (9, 1, 'operator', NULL, '\x7e7baef262427d6a721bf4d2ce9c0a9b6d4ea154a698f3267112eac4590deee922', '\x1105b05f1e03fd4780f7daeeff4b526395d6fdfda5c6c93b662836c50481eada5174c5cd76b28b2a09464b2301999a77383f', '\x01ee5e37cc9d02dee605a89e4e25ba6b200b77fc02409c8f43aa26e33068f56ed5693a63f3748c144b7369', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (11, 1, 'operator', NULL, '\xd351d5f8d427ecb609e37a1b8e7f802ed2a7acfd3ce4b29dd2a983887d75547d20', '\xc47d7668b0be9722df5b8886464f3e3461ce6c5ef71de816ad359c77331affaf2944f75324fd3b586a85998fbfabece21493ef3a536d45aa9a0ea1b50bcc1ed95e82e25529f8663bad5d0deb14efee714a6a0e6a71a9e8661035126d222dd6e6215d1f46f132751401d3', '\x2f0eaae0d9d531fba0b01a8c7124141c00842f0067e0c881c52ce6a8b321b0711f969250d3509157f80f26', NULL, NULL);
INSERT INTO public.agent_runtime_writes VALUES (1, 1, '', '\x751f203cb8806263a9bfffac94759a75ec', '\xc325eac9d941fb1c654701ef4f9b96f56f2abf34ffb3730a1496ebffe332f2f1052ef091f9cc22271c6645e9695cd1c519e3ca21fafb13a438aa5a1673741919e580bf8d0e56b21ce2211d8d8284dae4fcea1b6a85f2db554c143f2f99be8a6ab315499d0ed368782b217523b5fd6c60a80b26716aff5f92571615b61af8ae30b62ace31d46e15237a5fb6');
INSERT INTO public.agent_runtime_writes VALUES (2, 1, '', '\x751f203cb8807967b2800018d76392405e', '\xae5aef99239b45a1564f312731d6fa0349b952bd457cf8e1902e4e6e6cfaa726c58f0ff1825c2c72f4e480bdd938037e5acae5a21fa6f374c43d4f9bd468dfeef142d1184376bac8f0a002f0d7dc7dde99a2280ede92903e4c08cc6fb47f1f7d55a6baf0d0d95b4e3929ec661530ef27787baf4257c6e9e10b4a');
INSERT INTO public.agent_runtime_writes VALUES (3, 1, '', '\x751f203cb880b2649a8001285b746f72c7', '\x53d1e2d330f1104c94fc629416067e061fcf02e0e0e66a6803a2e9594f4df7ec67a6ac3bf71d1031c2c0a7c73d075de62bea8c09f06fcb16184448a5e34dc664cf3347a2a4560a5ca601f40af5aaa7c4f7bd4102d5ed23');
INSERT INTO public.agent_runtime_writes VALUES (4, 1, '', '\x751f203cb880fb68548002bc701f3463f6', '\x80cef94c4e2cb4547a237915e3088b56727a9d7573b1e6959cd7fae3bb0d2226a46add44f4669917d864869d385702c19c9ab0847084ecf36aa84462922e4cfc1e84002deeac4ef5c8b6b221b35a13efe1b90240febfbe699191dcfa586021b619bbc557a10812405cf8a4a9b7dd83651e934f58a3f5a8417a479fc5f8506ad2268848fea4cd529d310ba7112b679be892d20df5ba003a1d0a70ce2d5b33c04d2175b914486335f89fa3fa75c3b4ca05421a4433e2bd8708d1aab6dc4bedd8b839cba01223a8ce634fa36ec065862bcf55491efb');
INSERT INTO public.agent_runtime_writes VALUES (5, 1, '', '\x751f203cb8810a650c8003d6dd7a789338', '\x696440e22f8d30945410c5ffc059400c824a25cc53246d2e35d7ca9c49974212d7c4bff41ee7da983abc38aa603efdd3ffd51aa9949743fa5943626aec3d0b810a7e728e1e75abc1351af754a32f5e546ae0ae26e567991b7c384fbcc9e8d15fd506d7dfbe17d7a38af7e53e6e178f719c985eacbffc5dc17d4eece5c27b28055b7723e2b1861d116060718b8cdfaf8865da4080450b2219f98d8fb8baefac2f9547201da75206573c6bfa25c62e4d65ceebf25050b49dd968e8ee92c4faa8d976422b426312d4177e');
INSERT INTO public.agent_runtime_writes VALUES (6, 1, '', '\x751f203cb881366c4580042454e2d06e65', '\x8cfe6ad759ff6d5cf51b245393171cbed82958ee2d01c55daa9f377f38ba852dde99e6796e74a297b02cf8eeef25fb5a64a0faba8d755d732146dd418c97da9066715e380f08e1509d75979200669f33e4d1da0a4bc8ea90069b703da9042555dfc3ad54e153449d08c6b09380319bdc093a87d5340bd8e4c3bd364efbb37144784f63d61711ed9d3f5ff8d41d68b04d21e0d00ac90e4460d8a75cdf3487917b2ef90e');
INSERT INTO public.agent_runtime_writes VALUES (7, 1, '', '\x751f203cb881de64658006b5dc5f6ef795', '\x447526ca654d786a99bc80e378d50e7e2c95c68771e613ba68d040b1dfdefa90f096fb0266dfecfe3c039c362540ed9c54f11302e78b85fdf5448b5f6e42ed65d38b6736e2a2b22fbabc1f58b90b9625f723cd677529ba7631d48b891ae65730d0');
INSERT INTO public.agent_runtime_writes VALUES (8, 1, '', '\x751f203cb881e761ab8007e56df2ef6b12', '\xbf193215c47c6be922d3bc2384a3ea4e0d9a5e4ce519b689b0b2b2d0dafcf1f32eb98c9059b269586118bad53d9713adb1768dac00e47b842a57c56d1b6302977211bf3051c1d0cf58b28a7df9bb897f8f5f4a5710');
INSERT INTO public.agent_runtime_writes VALUES (9, 3, '', '\x751f203cb88218623dbfff384ba89c33fe', '\x302a232af50a34111f5c15686c967d2fb9b5b7f5fc016b8463b4340e567353d993f572f2156e0b645e886b41255e709ff9421f49eee4ee8139301d32dc0f48b7b084c008c50ed2917cd390326d913ecafd3bfc697c3632896de9411001b70a3fa8ce2b19b3393658ee9b6b4020551e5f1f686ac2e474e8c94e402b26f2490bcf317243216dc16a807de3a4b951');
INSERT INTO public.agent_runtime_writes VALUES (10, 3, '', '\x751f203cb8821c6662800056da44e98b47', '\xc8d93a4a0b4d743535e70f70ecc4feab97243275c9f8d269fc7a362568a5f86da6b43a583863bd9ade90fd1dc522670910e99814011c5749f45e33cddb50b17b960d30d46c957a8ce2857de6739ab93be42ad2aac334390747ef8c0210412d00bd822c9cf0f85e1c99aac66ddcdaa7c2b29c2027d897cebd9ed6');
INSERT INTO public.agent_runtime_writes VALUES (11, 3, '', '\x751f203cb8822969498001ddbae62c117d', '\xef864afee41e822961c134a9b4498968932be4fc23ad8c6e7379221d7aedc3ef07059982b182e4d35afc15b37c03ac5338c6cd9f1ffe33967a527f46ac539b93c40777812e78be0b0b37150056fa7a3d744f4437da6a67');
INSERT INTO public.agent_runtime_writes VALUES (12, 3, '', '\x751f203cb8823e608b80020c1a236a9972', '\xbe840ab39031e0dbb94593749323fcd59e53cf7c3416922817026db1e64bdcf4cd9b65cc118c51e8cb021aa456c7c3c8f8012659048bcfe3077c96fc2be19d4530f607325b5e2e36e7b589834c45142708907c8c947d47d7dacab416054d937aa14a9ca89ae0bbd6ec876e9d243f02b60fb5e97717be878748af6e49873f29859a8e588bbabdcf42c9822afe1c7a783c2a4ceed9bf4793d5f2db687ae7d3db3b333238b79cdbb5c59572d59374f9213ee163d5dc62a60f41b43c7303011488dcaf9db1c9a988859b4efb11c460e94c33211cf435fe0e');
INSERT INTO public.agent_runtime_writes VALUES (13, 3, '', '\x751f203cb882496067800356828f6fd46c', '\xd281fc41578460c7aa459bb0f0a35d7c257bcc2a2743c035823f2d2906b4a0004fce56e39340df07ea25ab365c0e9d443ffb9546e10cd06fdb95c16714d5a4170ac9aba880df5fd6a4cb96f70fae9c09854d2b0545a12de9a1d87844e5aa89cc5c292ec0245bb1944477edeed94867831d8f1d6f1bb226d02307d264df489eabd16f327708eaa0e02bf35dbb287f17eb7c02680d49d729af4621e24648d85a0514c56a4ed5c74ce68aac393606418fbe7b7b722627a0556ff038e9e81662efe78ca3eea1b376830826adadca2df144707255ca3e73d478826039aa44c510ef31c4fe8b3424c00885c8623e2237efdb3f81322eec348a770842a7990a6ed6438c68a32f2634ece85bcf3cf0ba773ad8a7e6027f');
INSERT INTO public.agent_runtime_writes VALUES (14, 4, '', '\x751f203cb882a86800bfffbab591fb4924', '\xbcf7a6bfd818a3e4dc7aca517cea4de570dd680f951108a8cdc54ca0c08dc4bad4f011a6100737f332471e3bd3f24e8836be41242992fcdfae46cb424a5d097e966764662494b21cc23fbb338f8a8cbac4db8b823ad301994e5b80658445a01ba75601dbec0da46b67a5bd962822927f5886ff2bf15f6d6f2d862e0aeba4ab613b041deb404a2fb87c478a93e6');
INSERT INTO public.agent_runtime_writes VALUES (15, 4, '', '\x751f203cb882ad647080008f6828c46c13', '\xe225c617f58f3c9c890decc663b9aab20e3fadebb5596dd039c532e0619fcea5e3a45bd049a0565bc10c26051b67fffa471c1696979dbf4ff1ad12bdd3b887a5f67a010621bb8d788fe4de1f0ca3f9fb2349e16049470747822657c9a25a1d40463f3dce6e38d2a3a742ecf32cde79f70d9ead74e1ea4c08147e4e45');
INSERT INTO public.agent_runtime_writes VALUES (16, 4, '', '\x751f203cb882b8660e8001465743acb272', '\x4002822b01aae428a7c9b64f138a2eb9a17fe90124145781894a4b2a3a1813e921bcee26d61fdc82cfd975f6fe48c317f73b4539165c59cfb63fcd0cd840f0d305f34ea2353fe44912d9103841c31679c748bf91b48140');
INSERT INTO public.agent_runtime_writes VALUES (17, 4, '', '\x751f203cb882cc6ce38002a994438db0ae', '\x2e300bb6a69895e61c3562ddcaa9dffe992591995f7e0a390a5a53921580ed891c90f3697b7617a9c0884e3ecd18a7ae99ce308778bb292cbd130f43cbedfe54d86ee78507e2e96b43d8cf45a317e72405e7b3b92de499434f598f8860ae7fce5d45017ccc3ff64d43786ccbcee19f31a2434f499c27212bd88436f70600a51396e56993a57f8880e4aa23b8c0f8a54f62186e65542b11d968ae7925ff13d615701b100f8e9e30501626ad660d86dbdaf40033d6e46ca676aa6c43557af076114c572cca6642a8f56fe504a911504afaea71d358');
INSERT INTO public.agent_runtime_writes VALUES (18, 4, '', '\x751f203cb882d8642480033343613c6bf9', '\x27ac8ca29d7f34e38ed9334c0ccea4430a685afaecb318cfac2d6d8e0a8d958862d7c5916785b08de56235f3a56b029922fedad2cef23e7360913f0b054952eb675f89b31c0d3d93088cbdb540e595eab2ae90455446e7fe24e2c60f3aa1ce174d0a83932fa73f5c0a78399e7a218f6481921e5c6c28d95dbaa2448a52f7286bef685870c2d8b18e27164a111c4d7a33fcbd354fb6c0077361fd70130575526e39177ac184014087161a874992af30794655f573c3ac46367d428551e97c8d982f1e3a9213e76ef6ce828e2a88b60a02dce2348ef837e1d06e305f22aa9ab3daf00e6b63426c7c526e51eb5df11925949373eb5a601e7d7c9dd60655378932a80ce3baac88aed4542441622bda370f16ccba07');
INSERT INTO public.agent_runtime_writes VALUES (19, 5, '', '\x751f203cb8806263a9bfffac94759a75ec', '\xdf5e63e4788d3b47fbde665422e8f9ba009a70802107a00aa31de977a81a78fb87763e1457b62121e44a2c1a9b190d4568a1e9ada4cdad38a48c1908236af2fd806189558b9a493e6e02578b5c8e15b2cb73ead249d9de408cbcd6ec6ddf8a53ca363c78dea3c19e8fa7d69813070b2426eae7aa1e77eb761e24e49c3d3406fdf6e450a2e01380b58f242f');
INSERT INTO public.agent_runtime_writes VALUES (20, 5, '', '\x751f203cb8807967b2800018d76392405e', '\xb5329cfba6b140fdab6770ec65df55e89fbbb0f587fa78bd1eff3b881ee1639d04942930fa1ffb08f0e5305a832d27ec98a2e3ef933cf8965afc232c50cad4fa76a35803da4e2226d30beb95d1fd141f33d13e99135c84e31e91e9070ddbb6f239618313cae50e346955a3873a489fe9bcfd5e127d5b92b8bf92');
INSERT INTO public.agent_runtime_writes VALUES (21, 5, '', '\x751f203cb880b2649a8001285b746f72c7', '\x20597de021144d24159278a7413f8308c990645df66ef0dafc6949ce24dfd003e923c497cee2606ce7e43ca6881629160c72e9fa6f10a4820cf9318736bf950b9b4a42d6c2d842f83549fd6ac6f18ec69f128cec8370fe');
INSERT INTO public.agent_runtime_writes VALUES (22, 6, '', '\x751f203cb883f26ed8bffffa9513c1ab34', '\x370aa821578898a75054a74d21c20aa27d7d1cfb076359574d9a71a9570490feeb745745aaada0f399a308f84a37318e66a373af3b04364bcf00c39969937dbf34f662843dff7b9e7d634873c925cdd6aa55adf600181c53618c06f285a712a30577e4e41428aa4e230b79644861448302c5e912b803c2930a9fe6704cc81a1be4a4885281d901deca5281');
INSERT INTO public.agent_runtime_writes VALUES (23, 6, '', '\x751f203cb883f861d08000de2a60fda2c5', '\x5a4c40570277a1eea8ebf91eb7e9161915766f0215a1cb467dff985f7c35dd572166794ec05f65c99df64c72280f6d931c7177750afde042620c7937593de74c58b895c67b15e9fca30d899d5bb7e3aa0c4628faf6a1121ebcb1b96daac5757e4f061647a570bd70e5bcd9cd81b198813045666d0df991b6295e');
INSERT INTO public.agent_runtime_writes VALUES (24, 6, '', '\x751f203cb8840561f98001c5c54df90329', '\x1bccb47d9f430c945b392cb7f62f14c0250a1b4d14e69280f4724eda5f979790c667512015dc754ef799f688046f151228d61f284662cd90dceec739802b01087817937e02430066b93937b134bb279b4fed2921d3094f');
INSERT INTO public.agent_runtime_writes VALUES (25, 6, '', '\x751f203cb88417607780021c758d8e4b17', '\xeae08d078a6c4a9063cf741a19f99afbad55cbed10f952665a2a822c2c6c2bac376b6377d3548efe175335d9da475b8f203f8ca7c6289466c26267aa77a3c7ed233e9b6645a90e62de50d3443fafe67f128375d84fe1b0537954c2622ab03e24e7862d12164bfb8d0ae79d2d00bb3bf87c66d3c605aaa2612a465fc0f4526a3bd94d15d9e66eec57920bb4ef48ebd1e0e67b0b50ea91cbdb80eea8477845124689738eddf981d50e04fa4a5efd8b4e0908212a1c0fc6aba98ea5118f10ee284d2a8be5bd88abe82aeb9eba03c120a3da6caff654');
INSERT INTO public.agent_runtime_writes VALUES (26, 6, '', '\x751f203cb884226fb58003da261f9714d8', '\x68f2e1f86014ed2459a0370a2ebfa5f5101f781d919651d29998a2a15287c6438ce40a3039e2905f13a8421f70544edd8ea026a86a361c19f8259e642b87386e1f1eff7ae680b8c8eaaca4db6c3067c17b794a09a409fa6435d8e414e0bb5954c3f62269235f609cf392d7d8780180dbff590018ee39afe50d6f646258c0b1260d4829dc1d8d46f7cd92457bb7a5ab530bcae8389c99a56517a9c19db05f58c36e20197017671a7bd6126a0af13aa12a9f21b71605a4a8a534b845525b7ac8a7b8f23beaad38a5270a');
INSERT INTO public.agent_runtime_writes VALUES (27, 6, '', '\x751f203cb8843660d98004313c15dbaf81', '\x29d6ecb81e359138b8e78eddbec73fa172d3682318271b7f425c80e55250e14ecfac0c18d2d175cc941906a2219aaa2ad85b23350f9ba430dee4c6fc4a7f07e865608d5bb2c3b5cfb851a703fe3905aa522e0172f9245f307592a954d899feef22730cd2e975e4d800d56481211e8d589f485dbfda4c5305be76b09f37800d2cf40ff083e0c3ec7d99778c5a1c549fb5db574d3c9afb758870f70ee19abb396e844de5');
INSERT INTO public.agent_runtime_writes VALUES (28, 6, '', '\x751f203cb884936e5a8006253975d32d08', '\x742ce2c6ddaa974c2f420ade0bf84f2689f73f463737fb5cd57b87cc5fe204c5d49f5399c5cbb277180d63032e0978ca6ee71fe3ad58cdec8adfc3a05bb283c6e333f82e49b62ce9bd335aa4867d8be77fd9298157201556b08ebe980891091b46ff');
INSERT INTO public.agent_runtime_writes VALUES (29, 6, '', '\x751f203cb8849b6ee780070f2310f5b88e', '\x52851afe9139000eebae86e81f101320c74d86123d26567c0985b15dd97255f39b0a88dfc99b52d9b5f282c3f4e5e267e9f5d661111b571eef622647a8d55ca8c57d763e96e30970d07ab4d72c5fb665708b7deca4');
INSERT INTO public.agent_runtime_writes VALUES (30, 9, '', '\x751f203cb884f16bf2bfff8bdd045598e6', '\xf9186d1f2ad4de12f7f3203a9915a7a785959ff0f8118da9cbdae4185dcca9a799227cc1c9d61f3ffe651e162b8cfacf4963b65df75b8dc579d514f0ae583c68f504dcd514ff9e0a662c6d122fc5bedd221bec70e5afcb0d94c1900637840f272510');
INSERT INTO public.agent_runtime_writes VALUES (31, 9, '', '\x751f203cb884f861b18000b5b3c6c37285', '\x8599bad3c6af2d04f5f490913def910568094a45721e95ebe75484ddd38c1183d1dc1ef86697cceb36ca3702e8a1c57d74fcd6fd7e45c98b9868a90dfc9a5371fd11930e1aeed6ada4c916e7efd1859559727ab20a393f0455bfc9f0515b7c5494f785751d1fe50e613627eedc969f2e7319c66adb82aa8862213939f4af12e52da5879b14868d6e757f446b6b');
INSERT INTO public.agent_runtime_writes VALUES (32, 9, 'inner:398a87fd-ae1d-cc93-ea8d-dd2967e13848', '\x751f203cb8852e65c3bfffa2afb33e4c74', '\x3e36229d112de9fbbd97b70cd91bdfa2637fdacb74293765f606529abde4f5a092423322764e7817edb08edd24098bf9cbde40738a1f352d6d39bf8e9a5a00b82ca4315099f837f6480ac5321dcddfcbb256952620e8814e60fb89795eb713ecf8d0d695a8269abe069c5a7c8b4a161679dc5557ee1f38adab968bdf4f01435a76573eb20f303d512d8ae25843d89904');
INSERT INTO public.agent_runtime_writes VALUES (33, 9, 'inner:398a87fd-ae1d-cc93-ea8d-dd2967e13848', '\x751f203cb885456c358000ff2304a0ea82', '\xcceaf48d9c8ffde8b47a1b48b4e524266fa74a7f876ef5937392150dae0be931e72899c4aec50868cb5e444f65b5fd429d013331989833085c13b8e9fc8ea3c408afee8ee3965006c6877c0aab0c1fd68cb3be1211877ce606391b09583864d71197b9113a8336ae47477c3c87c45a48ef5cd9aca974616aaa9ed92df9b2425f2bfc4c35a655d00b3bc53ef7f0c223642322e9ee309ea79676c0134db68a95a156675def98e18c08eb');
INSERT INTO public.agent_runtime_writes VALUES (34, 9, '', '\x751f203cb8852269b38001a5432bf26965', '\x900e094c9e2e515de835a0ae5eb56f4d82822ddfc55cc584ddc24cc312519c9a579a2c0456180c065e406161c248ff0e806d8c96658b4dbe0eecb78f624780b1070427a24afd8a59f93231c3f697930641f2e5272664a73e43853ca6dc0c3a166b28f463a609e730258a6487565b4c6689dde05c092a77ba86531fccc3b4a10bed487e5698e8b481bb411fae79af8a26271d9a0561ab03f90769177cb5cfa31bc942ea7bbac5');
INSERT INTO public.agent_runtime_writes VALUES (35, 11, '', '\x751f203cb885906b58bfff7b7b81b2b631', '\x1d40f8e6a80599cbbf92a60661e7a511eec86f2f4dfc57881bb01b0e78f03f40167a6aa043ee3dbf7f360486a0d6b3fdb76a032beb3fa64fdff299c075e764d91640e10b199f3d13913d6aa61ee9c3a7aabec5eda73b2897b18a609e3ec6ce3dd7c17d399408cde9f4b9f689c8e4c9c026e6ab36f156b087170b53b951861cb980ec1e9be4150395ac4d77db26');
INSERT INTO public.agent_runtime_writes VALUES (36, 11, '', '\x751f203cb885956d9f8000249c98be72cd', '\x71811dda64f7e4ab0020c6dd432d621402a4287511274f0b13d1658c74db4f4f6ec0bdf1755045ec21483f891078a299c77d0e0cf1ce3c58720d3582c5be4c6901378b4007d3df75857b768aba69fe44c196d186c6f37bb68e71f6b8abd3c1bce5e9976c862b241044a179e9dc54bf5b9724157fa94e06f9df');
INSERT INTO public.agent_runtime_writes VALUES (37, 11, '', '\x751f203cb885a3659380013230c2ccc850', '\xb9ce0bbe04e8bce01ff2e3af6641e5ce22563b1d54d292459e281c78c771b4d2797ae1457e493ba211d7f267dab70c582816a22386c67cca901d45154bb9db4db7c16f6cd0e2dd512e3bc8febee7df7f3458c6fa9c727b');
INSERT INTO public.agent_runtime_writes VALUES (38, 11, '', '\x751f203cb885b961b18002da197e3740ce', '\xcdc3538b438d7a42f065d6f3955c55d0a007b86f0f36261d0c33aab6c69d715bcd90268688ea20845fd7746ec70f8e8c530baa01a7f9ac23f45eb6adf4434cbe744336bcb3969df9228fd42273c36b064338d95b01a60564259e47a66f76fcf28644a8384d4b27c116fbc865cce1888f3b869c152f30c327125a7a50502848a419da7d5bfd4e150dbc039b8941a9d3f4c135899a71d42e5de4d054ee876184bc6a8b919eb78bf7b466d3b7f13efa39b6c8cec4365607a086a23dec2da619fd21507624fa18b4da47bb020140e3046b8fbe3fff17');
SELECT pg_catalog.setval('public.agent_runtime_audit_seq_seq', 12, true);
SELECT pg_catalog.setval('public.agent_runtime_calls_seq_seq', 29, true);
SELECT pg_catalog.setval('public.agent_runtime_checkpoints_seq_seq', 45, true);
SELECT pg_catalog.setval('public.agent_runtime_enqueued_seq_seq', 1, false);
SELECT pg_catalog.setval('public.agent_runtime_gates_seq_seq', 3, true);
SELECT pg_catalog.setval('public.agent_runtime_notices_seq_seq', 1, false);
SELECT pg_catalog.setval('public.agent_runtime_signals_seq_seq', 1, false);
SELECT pg_catalog.setval('public.agent_runtime_threads_key_seq', 11, true);
SELECT pg_catalog.setval('public.agent_runtime_writes_seq_seq', 38, true);
ALTER TABLE ONLY public.agent_runtime_audit
    ADD CONSTRAINT agent_runtime_audit_id_key UNIQUE (id);
ALTER TABLE ONLY public.agent_runtime_audit
    ADD CONSTRAINT agent_runtime_audit_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.agent_runtime_calls
    ADD CONSTRAINT agent_runtime_calls_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.agent_runtime_checkpoints
    ADD CONSTRAINT agent_runtime_checkpoints_pkey PRIMARY KEY (seq);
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
CREATE INDEX agent_runtime_words_by_word ON public.agent_runtime_words USING gin (words);
CREATE INDEX agent_runtime_writes_by_checkpoint ON public.agent_runtime_writes USING btree (thread, checkpoint_id);
