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
INSERT INTO public.agent_runtime_audit VALUES (1, '\x78d07b3c3fd35a45a8b48ce293e3e1042a', 1798580458.46894, 'start', 'completed', NULL, '\xf7fe4cf41573301a110d08d4b53e33825788b757114138810fb364e92171572f2a3238df6fad6adf6a15b3eddfda33786e619792bb0fc07a48be74fa2ffbf9633a92aa3c41909e0d96174948a2');
INSERT INTO public.agent_runtime_audit VALUES (2, '\x78c052a5d7d68d4d6b9c5266bfbbe1d0b8', 1798580458.571293, 'start', 'completed', NULL, '\x57450135fd9c7909f42389e933e522cc45a7e2beb6015b9143ac36e0659414132b485657ff9c2a63939be7792d91d75071acdc7981b620f8916ce151171b89bb8f79661fcafa5a19bb4c0bec84');
INSERT INTO public.agent_runtime_audit VALUES (3, '\x78996c14ee52ab4beb816643f8964acc67', 1798580458.623175, 'start', 'waiting', NULL, '\xf0b214489a1b5805c1081ed163a1e0d5c116216bd4966574b6df4df3fc129aeb1d39a2dad70eacb9855e72628d8457326497e3f6a7635d54df10a0c1d48d94437cec7653c28b8bc87ff8');
INSERT INTO public.agent_runtime_audit VALUES (4, '\x78613ef6702f0e4c55b99ddae24d427fff', 1798580458.673278, 'start', 'decided', NULL, '\x5329ecfabe6d153b9b17de1b7aabd8aa04f8c2088bc9ba8512c8abeac8a453d683a160e7707240711f62fa071e03d3ff623a30e57e4ba8acdedc00dcfc7ce92c70736787c635468146994648f1');
INSERT INTO public.agent_runtime_audit VALUES (5, '\x78b453665594a34fdbb4320504e13ea575', 1798580458.719691, 'edit', 'decided', NULL, '\x3c98839035eaa95fd14329c9166c8d7a99c035ea6220fb2ece9759e825cdfa07b38fc7144ee9b96684a63be22dd6613ca4cb84b91d9c21eb3631f3c2b45c1e71f3f45fff0428732e022f8d31adfe04e298c1cb888701c8129da25220e31e43924cdf1ee8664ded356369bde8efe037c891a50648bbbae04c48704c0dfd2705f436576721b3e7');
INSERT INTO public.agent_runtime_audit VALUES (6, '\x7859765fe34d434d47b40808a526efb2c9', 1798580458.720158, 'decision', 'decided', NULL, '\xc91135ccc1b695b4735ea64031f767712774d40de7388084a5caca3457f25381b83be4e952f6c20365d951398ba1c5dc134684b628cca04004d5422f3b83643ca1c7636d15208737380a49ea8d7ead317419d00450948aa9e91c49d733896206946d52ccc90ce52fa4fe26b33a2cde312d21f1cd4c14a26debe9bd3d0215b1b2505562725ca13980bda3e33b143a0ae1a367');
INSERT INTO public.agent_runtime_audit VALUES (7, '\x786378a1d5d01b44bbaa53cdeb27b9cc69', 1798580458.758399, 'fork', 'forked', NULL, '\x91fcb09528beaffb1886b088734620e1f1abae6bcd877467ff244ce94bfb51803187c75d0b06df2ceb1297b98f4a0d11044462fec075d491db2806db81f72a3ca4abeb9ed52a');
INSERT INTO public.agent_runtime_audit VALUES (8, '\x7894a88e7967bc445da2e42dc3e0e5ada6', 1798580458.775624, 'start', 'replayed', NULL, '\xa4bc4f33563919b6932630d50a22ab458d57d2c0327c360f935c4cb5e4c36a1373b9ad1e1a6d410008e8bf9b921f386a17d1a17d7efc79eb9cb6f9286e7a553acae1791be58910b9fbb5c63ea6');
INSERT INTO public.agent_runtime_audit VALUES (9, '\x78794a5e3ce0994961bd831ffc53fecd35', 1798580458.806819, 'start', 'replayed', NULL, '\x553b627a506c4206db067eb878418daf29f6dc1df97f0d46f0b5e76e49767dbe58c40780d81c5211167c21f239a7db2a2900cd65af8c103919e1b5e08581028092f40241a5b31757f9ceeb4fd5');
INSERT INTO public.agent_runtime_audit VALUES (10, '\x781079e3c6c61a47c19156e0168ffe2efd', 1798580458.836237, 'start', 'queued', NULL, '\xd9379707599200eacbab9cd6028132851b4bdedf73d4b7c6333814c09e3b6b4fb858d34a77633a340e40e40ae44d3ecdd73d574466fdb696badbecc8d09ba0cc647d8416abc19b0eaed62b55f3');
INSERT INTO public.agent_runtime_audit VALUES (11, '\x785691b7c4b4a44b84bfc07d4365362fde', 1798580458.844729, 'start', 'workflow', NULL, '\x30992a95d1fbb47ebb221785ec7bf0cc3ab50e8d16d7c517186400838d1f89c15dac2b7d98658538435f94d36d3e26f9d53ee380034a422eec3ad0d93544f2e65978cdcc68a3855df5f5a865a8326cdf');
INSERT INTO public.agent_runtime_audit VALUES (12, '\x7857e3f6ebfe2744769928b416d2175e48', 1798580458.894879, 'start', 'crashed', NULL, '\x60a01270db67ec18a06c1d504f24a034d6c468c4082061f02302188593b890066151d5aae83b4c6b50a1378edd9544713b38b2dde3370c1ac3c444a30b31a877960bf3db20c0445b32b8313254');
INSERT INTO public.agent_runtime_calls VALUES (2, 1, '\x06cd65ee99b2ab83', '\xdfe9f203d18d9c8f858eb3c2a65a0a913f1685b1471d21ec26d7f013c4c4aa3acc', 1, 1, 'read', 'completed', 1, 1798580458.5125039, 1798580458.5212667, '\x3593cf5192766748ce941f6c512c93ce9214752f404239a2d26124658a8af731841df9771581f8fce8cd63316b3001081348b172dd867203eb197a1ed320867a7074606cc4cbd49d9ca953c704acdae42cd7d59cc4d716551cdc32dc440ac6c0b2c297e679aa90f25256ef4ff7aa', '\xfc012f5d671703824081fd25c54e3d82e8d9ad90fe0a2196dd1170f561ab974011ad3044cec2d3d18129862527dea1719017fe6da39b113862f0b4ede854eb10dd2fb59f', NULL);
INSERT INTO public.agent_runtime_calls VALUES (27, 11, '\x10ce1c46ce7e20f6', '\x8d8ee38bb607008aab660f908bbdf3874ba7f0323ee9d2490f9e591d92c4586bb4', 1, 1, 'read', 'completed', 1, 1798580458.9057667, 1798580458.9072785, '\xaa7d8a9f7de2f876e027c91fe94d33c6cd3cbfb336727eba4000921cd60afdbd2076f53b8deabe2a84993ee6dbfe5b70bac50b4d9a4864f46e4763d93931d924ada5082be961cb4d14288a5cc78ea1244b2c22ec3600c53df2284c36df293b49ba6bb9f32c1826e3561bedf682', '\xfca5009fc9d5bcf5349096a51c0154ba5c0ad442b4f3b27fa88d8084467e948bae0f511909c1c12f142a2163afea10c6c70d71c675dc6d26d0ea68d2ad0bb663169596af', NULL);
INSERT INTO public.agent_runtime_calls VALUES (4, 1, '\x58729ec0b6f91f3f', '\xa3d409b245a8f98b80d4d606a1906f29958d842acf5a15c195ff12254577bf6a96', 1, 3, 'pay', 'completed', 1, 1798580458.5407825, 1798580458.5485888, '\x2c8d54e4d5351b556ddc28a703b586218e99d0f8611fa17c29afb39ac5c11e514ab57484f86b9497193a85da343e6751c1742317306bb3a3cc4624040f9ae545ef468fd6cfaff1cde0622ccad1e4f93b944c6c585b61dc0e912f75342d7cdd60c9f99ab23e1d1f7b806af5c48699701fce7074f399eeac4e21a442cd55', '\x8e002fe6ead58a4d5f9416254e4d345a3212f75281b3ecfc880c38da99308e2e8c61e55e6a2a739c0975d3c1bbee53ef624849d1af5358ac3a90fa968d3d166a0c7d8cb0035f9930d2fbbab49465dd4607f58e68cf9bcdb347c9a67fe52aba900fe1e1ea574a30caf034ebb1e1f3e7bbdca36431c37914016082db58aaf5145d0b4aacacd9', '\xbd2f2d5404ebe0c80315c0f939b457aa38baa0a7c6ba7fabdb317cde3de4f4caf2963d12786dbd2915b577d05b3c133a4e28cee1a31fedf4e48a');
INSERT INTO public.agent_runtime_calls VALUES (1, 1, '\xe318b0c9d3667760', '\xe0cbbbed01125b7c2853179ee3a8de8901cb60a0', 0, -1, '', 'app', 0, NULL, NULL, '\x3842657c1b7101df80dabb95e9828c58a495fa94f0d2e17ebab8457a6f93c92734bc643e731127ba55b4f7b09e05efd669adbe6a444287a204b0e15d7241213b1c37689408dd9d37dafc87e70c7cc03c8ad7fb5709c049264682002e1c6dc4', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (7, 3, '\xe318b0c9d3667760', '\xe0cbbbed01125b7c2853179ee3a8de8901cb60a0', 0, -1, '', 'app', 0, NULL, NULL, '\xab4b0d849bb0fdcdc5a253ef40715ffb269ad1fe145b30399c8b9a0b845293390ef2547a340cbbaded7cbd457067254ed9e6a37a0bf53807ed39a8869c711f73529dc77bbb12757a927d9254f405a1cbbdd7e5e0f01d203cda2f23be2ae448', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (8, 3, '\xbd23d89b64fd602e', '\xc94e9ff4299e525e8edbc301cd4d7eaa772f6daa8b3da2920370f9d3352724248d', 1, 1, 'read', 'completed', 1, 1798580458.6346862, 1798580458.636337, '\xf10c352398fb7ef84e19bcb0f95585362bd65ea52cdc3c0c738ea2b9a7154747f3aa0bb1e3152ad4f8301f8ea55f35ad036f9cee64859cd24e3791e51dd4aa8ba8c4f4a6e9b44ef5fdb2a9ece84cdd678f28eb2d0e97f0028d0625c529dc0fc999b720717120f8e2c6ba1ad787', '\xc0c9590788bad038beb486934d5e718cc1e6852986a6071155a1dfadf3fdd97e1613994d448f883e5251e6f835ac054072ab4c8b8fcf97eb7eb2f82e455ba6347b029ce4', NULL);
INSERT INTO public.agent_runtime_calls VALUES (10, 3, '\x2b9c382fa8c540ee', '\xa59fc6a39bca412523fe696d81cb2bfffa53f20b8802bca03c9353bf5136bb7948', 1, 3, 'pay', 'waiting', 0, NULL, NULL, '\xb3e34c439d762c2ec68874a512d3a1122472ad1a1d5c3d60b9040c0b554f79b2baf1f386b418aed9bd62d69610641135019fdcd76b82c420c434710ec3776c7dce75c0f42f83ee35774bacd51d965962fa1d418cb3b8874c6f498fbf3e119d0d413dedcbef03957e6531a9b219d963183627daf37f8faf1c660afde9999e5b', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (11, 4, '\xe318b0c9d3667760', '\xe0cbbbed01125b7c2853179ee3a8de8901cb60a0', 0, -1, '', 'app', 0, NULL, NULL, '\x833d12464b23e8fb04cb994cd505b89a91b4fda17f538fc615309e37ef676fb36cb7c7ecdbaf595d608b74ef98469c6b61523366d86fe12a9f16151899f2e1e82e8df965253e5843661630f0403f0a09dd345c9c450b74f835d60c95d392d0', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (12, 4, '\x21f82e0643015a98', '\xa2c914a82d6702c3480884320460b2b1d9a266e73e8763fde51b28a0e0dba53b65', 1, 1, 'read', 'completed', 1, 1798580458.6867778, 1798580458.6881561, '\x5b53cea29e16a1167c6b920f57e8f99424320c11c6917c937d79a7a251f3564b7ae7c6464ad53e52670b93ff0b622fac3cb7fe00f913bfd3cc280a23e336c02f57885db34db6e65eed244e02aa7267d1b829ff87d636475a842186c0b0c1da9d1d5fe4bb345e7c512f232f3920c6e62a', '\x33339705c0367c81c906384cc72e1160343cfd791969671cf012f8f9450813e6b3cc86ed8e1d779a27ddaab5ca62e66c11146ab8934e3fa4235d4bc1b89db0c63369863e', NULL);
INSERT INTO public.agent_runtime_calls VALUES (14, 4, '\x9b11a84d2454e31b', '\xb2efc708357436364ad887bc5c109c8b0abb00fc9f07227dea999a8a855fa23a3d', 1, 3, 'pay', 'waiting', 0, NULL, NULL, '\xec6664708718de6ddd35c0e627de5cc9dd4e2587c12c242ae00aed10e65e7c9b52cafef4618ac5c902d06615414378126dc626626800b012354c3fb4be9e133732a8ddd684e06ef3e4f8364ace65c7c1a20acedeb758f7aa12d0dc67802955a16147cd73680d5b5f59e16a5be511bff53bbea9898219392e547f7755036149', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (15, 5, '\xe318b0c9d3667760', '\xe0cbbbed01125b7c2853179ee3a8de8901cb60a0', 0, -1, '', 'app', 0, NULL, NULL, '\x1999b1def08211b59d550951ffedb61c606bc30dfc3d8dc8de475d095374a87723c960bc72c8428aa14b518f99fe0642b04279135ad26c45dcc6a9a86e7b9e9d43aa92e78e4591cb081670b21762e66d70b7677426ea616cb297de5e261f1f', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (16, 5, '\x06cd65ee99b2ab83', '\xdfe9f203d18d9c8f858eb3c2a65a0a913f1685b1471d21ec26d7f013c4c4aa3acc', 1, 1, 'read', 'completed', 1, 1798580458.5125039, 1798580458.5212667, '\xe00696010a47434d1cd2cc4db0dd431919e821046922c5b3edfbf172a79d6d1f9e39836bd8001ca78c4be0fc2b26e731c8ef62ab28d112ff5ca04ab83783ad0d693590c4f587091ede75cafd4c952a85ff006d5b4e5b70fbb1d505b260da5518142c1907e90488523693ed851a81', '\x9a547d1d36b009dbbc3d45712f520075e80a5a598506f3ceef96effe99f8e7ba251f67acb872e6a74d577f76e6e7764eb33c3d819690682a5b46ec0ec08f5c8fb0dc9118', NULL);
INSERT INTO public.agent_runtime_calls VALUES (18, 6, '\xc497a1e4d4792130', '\xe86433a9c822a9deb851513200cbeee50623b81b7124a2b196d068193c9aad9f38', 1, 1, 'read', 'completed', 1, 1798580458.7871745, 1798580458.7871745, '\xf65c1af653ae07e556e2152264c420e05647f2b5026f802c92ee68ab0c9e27d7ad2411f2f2252326e9f6311ecc0179e0c7937ddfb43be892952b81a19ed1d173deef132283a1d7fc6d0046ef9b736d5e1f24a4654d12c25288b560dfed8ab1325727b6470940cbfe8e04a858f6', '\x351ea1e5b0273c8ee50fa667a444db70f90f588b308cec4691300f8eaf12bdb20bda4aa964f8b8b34e27ec4d07b2ba4a53a30807ac5d0f50a0ab752fdca47c2cf5ad6622', NULL);
INSERT INTO public.agent_runtime_calls VALUES (19, 6, '\x94c39a41717e7df8', '\x361cbb025b7703d82c983ccde82cde73f0902d737bd936b5388f8c34b2cd50b649', 1, 3, 'pay', 'completed', 1, 1798580458.7946258, 1798580458.7946258, '\x3134df293b945653f637830a0ff0bd69a8d5f983da222a8a9b06da71c01446cf528e65997c91a23b9e34c8619ef6f7629670495bcff846cf6234093f8210c0ac59b3973602999e0a6a2f8a8ab3266f7bb785cec3de9cf4d1bcde3e383060288c47a9d1390216ff660a9ebcbdb9978bc143568224210424656128679bf1', '\x2a0d7d1eeeb9fa69a0bdfbf679171d922ada4d13ac71968aefe277c7079eff1f992974af44d6c808656c34a29f96429f68db76a6e4a5a771100507a7f787d6749fbbc433d31382d3efb9d4de23f028142d16141d97d14f41c6abe74f74506112a4712b25b18946f58c7c7efd586d5fc8bd9a701b5d5ee732229bc9f48dfd2a1189d8a8fef8', NULL);
INSERT INTO public.agent_runtime_calls VALUES (17, 6, '\xe318b0c9d3667760', '\xe0cbbbed01125b7c2853179ee3a8de8901cb60a0', 0, -1, '', 'app', 0, NULL, NULL, '\xcf12d105d41c8c328c5f52d0cc925e51e9425834a4e807a8a40d04db30e119bcd77d43d2b439f55ea21d575e79abe1a5f6427d608ca794271ca9e00ba0bfad8627a61ed724781f15a809c11ca4ec4255ea1ba421357fc3b91d0ee334d39f4b', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (21, 8, '\xe318b0c9d3667760', '\xe0cbbbed01125b7c2853179ee3a8de8901cb60a0', 0, -1, '', 'app', 0, NULL, NULL, '\x2094191b54de82ab90c94c92888ae18de346ce71b38a10bee63a9c5ed49ef92e199a5cdbdb51cf904d63341084d517fa35d0228a0fd81e8fdfec869acb1d4c3581170579ff7aa915b066a0c2ec6b4c5e4dcb526e67aaa041df6a526aa4e7b1', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (22, 9, '\xe318b0c9d3667760', '\xe0cbbbed01125b7c2853179ee3a8de8901cb60a0', 0, -1, '', 'app', 0, NULL, NULL, '\xc056036ec8f123666bb3335775dc83a29d1a8f876cb54c0f155a80f54a879d4df1cf959a4f6ba4efd6cef5e73c2ed994e20a6f260c7ad59d370f6555b2b6ac5f771afcbd1eb836af01a9382c12b8a5ffba1237693c3e9721c2bcf9eac12cb1c3c6c308', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (23, 9, '\x0f012f41860ebb6b', '\x7c719665df9e9738b5208b4da73c618c9bc5d24021f21f819493932e67e9c6e5d2', 1, 0, 'pay', 'completed', 1, 1798580458.8561027, 1798580458.860355, '\x236f9dd8886d3d4810182a59db61998f8b930053f504dce24a112669d4c644e67cf24ce7c1fdc39f6b0a50dee656bde3ad7695d6392944d9b8a0678d583a19901270e6f51483ffd5a351d2689a56041a125d5737d97160b73be8562e2e9cafb67e064730663e793dba35fe14', '\x95f0e935d432eab6088333608fbde1ee6c24b6746593ed69128ebf20c9f5d10b11bc90cc39821e7698d48cd892458885c9c5a2b55de2b4d9d2efac48cb97e80bc917058e46acbf23d8ded24970d0e8bcf2f877497199b7d06476334ffe3d4faff764b4ca33f6eff399633e5e5a1a46b9caec066a4993aa4e80b4ac566d716a85bd73ea30d2', '\x3c1e15408f93c03730830dab5d5a303e7ff435c458b94a91dbcd3132c1e3cb7c9a1d25c438d1a645351782349ed4ae50c01601439a90120a7e1e');
INSERT INTO public.agent_runtime_calls VALUES (25, 9, '\x4c79d23c2c4907ed', '\xbd7e4886082402f525092cf50ce572fbfb8ca86bcc79b97dd2', 1, 1, '', 'branch', 0, NULL, NULL, '\xe8a220258e97cf04963989d3b23a033de8a481b11df9c926622f09af32b6d2ac6e594c51df68f58acfb08f0fd61f2726a3abc6e00fdfe22b463221bbf63bf0516a30141b86b8abba73cffbb0c78277f8c5c446c27b1924554ece8bb38eb9672249864ff70917', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (26, 11, '\xe318b0c9d3667760', '\xe0cbbbed01125b7c2853179ee3a8de8901cb60a0', 0, -1, '', 'app', 0, NULL, NULL, '\x6ae5a22897c88f5fe3e7e4ab3a868e9efbf8859ed310a3f756d87879e380e22c61370ba76300db3c1bb0dc4a250171a297dfd1a32cb3c67ae215695bd28635fcea7f98f159515d08bafb7bb9a86473f66832e7e67a9e0d4cfe41aaa6c279e5', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (29, 11, '\xdd832b22c07293cc', '\xa03e5f342634763ad664b64d3a9651744af2e6aaaeb26f39538a719e0e00f26a28', 1, 3, 'pay', 'running', 1, 1798580458.9166708, NULL, '\x4776ceb5c1b54502facfc6364f8162e31523582a900ef83df9110804eaaa031a72434f3a291248abaf61615f0168b1eedf7caadba1d7892e5ed640b4771732f68df24562e5aefedbdd2fd1a39ef766ee1a509dd940eae9c8de90cdc3ba5ddab04be3ec1e1a8e3e1a92fc257cfb171cb07d92eda3d226ace976dfedad3b78948f94a5eba17814242db9c74bfa7ae0', NULL, '\xe172909adbe69f33ecf029abfb10ad637ef68c767204c8c98f3b70f173612d2863839a4a6529e9b1abbcb0bf19d6ce4ae9d9bc764b6b10b5');
INSERT INTO public.agent_runtime_checkpoints VALUES (1, 1, '', '\x751f203d088c826f77bffff64a5f0cdfd4', NULL, 1, '\x8aa115d85c0a803f9455ec88417d7df9df14703cd1bcd5dcb955427726bc6447ea3ada073ef8acc9432a8c011ad12b2137eaa93d940f8a026abbe10cc118607bdf3efb0c30587d2cce9244676b85b32c2d9a8fb2c655bf76dd4e1936ac4b4e1e977f2ecf9cc0382acc23080a822c4db769dbf92e80358af16815c387542c534f724ca78075d4d82c353ccadeb20808f38c4c24a493db5fc4332141e68ba7808e9276ad023ac39a53af3f2fcd');
INSERT INTO public.agent_runtime_checkpoints VALUES (2, 1, '', '\x751f203d088c9569e9800054361c88f6ed', '\x751f203d088c826f77bffff64a5f0cdfd4', 1, '\x688145b052f13fce437a38a40bb86af184670ef44a7375225c9190dcd561bcc826e96db7cb16953e40b36e27905672e82595326edf778106122ecd4e613c183aba470a436de8a3801a7e3aea2f20e8894015d4d3687c53a4d8699c3f0110641f5121e4109f99c9be2c71d88a2893bddf07dce09f116730da1ee7cef674e5d19699fe9feff1447886dac7');
INSERT INTO public.agent_runtime_checkpoints VALUES (3, 1, '', '\x751f203d088cc26ec48001182341dff916', '\x751f203d088c9569e9800054361c88f6ed', 1, '\x076a5c4c118fd5361b6a82a2568cea31067501c854416992e9de21bfa9452539f5d49c70f917ff629786579a7940931d08ad75acf7f112fab817c3067d64ca998d6e14b465305a6c0c56da2adb28f9e566478dca502e90d94939661ef15393212c50026fcc0af40f3a9d8b520aa4b8f297c0a4236d349a4e390789138264399882137218c2b438c6aeb7ed1491819a59522fab8a891e79f679cf2b3cfcc230c4221229d2');
INSERT INTO public.agent_runtime_checkpoints VALUES (4, 1, '', '\x751f203d088cfc66e080021e8a67d450bc', '\x751f203d088cc26ec48001182341dff916', 1, '\x36f7373505e156eda04e8f598fcdefed50cd01fbeb3053d725350b0e24e05d31cdaaffd6458bfd98082af27bd8d9b728dded9be46d47994fdffc3e99c3e0dad340ac2f0234e38403c6122bf17ce6487df3833d14684abf8a6d561663f3be1790b63b8344c97fa4b0654a83a26d439d7797146b130b93761b9e7593959638b23cea4c');
INSERT INTO public.agent_runtime_checkpoints VALUES (5, 1, '', '\x751f203d088d0968268003a2b5885bbe31', '\x751f203d088cfc66e080021e8a67d450bc', 1, '\x5ddc39525ce40959e5d3c538b68ac266a7e8ef65ce4d195f7ff2317c418c555662ad4cf4278fc55d75d1428403975a738910b77533f5b7a302721a1f7e3df8696c99761ab3a52c02c1fd61a94c3b01553f2890ac94aaff67a902ab5d6c665d7e02a14b529ee7588c6e684abcb13c2c725c51f2bd0fea7ed9839fde6916840f68cc6c6fd59c57a663357b43692885f73bba6e9f4b17d210ac3a7b8d1ce841b05899179c7efae6026b379beaf8ca8a1e47653d05e2a967296a41b6f203fd07');
INSERT INTO public.agent_runtime_checkpoints VALUES (6, 1, '', '\x751f203d088d2e63a68004d6c7639fd26a', '\x751f203d088d0968268003a2b5885bbe31', 1, '\xcc88c9b45ef6840d0a142c7e90f0da23d3d277493351e04d5a3100fbb2d6876b2d27b765f4cc5f4927ab89ef93dd9db1010c566d31ccdb39dcc1fb05237d48215fb857f32402541de6975726b0252ea6386853f0b5ade515397b4a849fa20bf803dc2902d33908904ac8ca2c4697f8b31b5a2c4f3eb18a3c45268aba435d706c3d2a');
INSERT INTO public.agent_runtime_checkpoints VALUES (7, 1, '', '\x751f203d088d386fd18005ab44060538a6', '\x751f203d088d2e63a68004d6c7639fd26a', 1, '\xf49113f91e928e31e81c00e8aea045762ee8350b3d06fdbc3950ba10d5bd28e925f97366aa1d88c11c6f5025cc07b0784ec73001a02557f53d8ff26065ac3f9440282fbbfa695d01ba8782ad9a2f5ee8ed360acd6741ec2bf2cee0794d8ba9937c6e5e22b5f218c93e96e3ab944c265b456a4fe3893594fca8afb4a87cc12c56dded335a02b3e4a2');
INSERT INTO public.agent_runtime_checkpoints VALUES (8, 1, '', '\x751f203d088db3696880063db5ac0e3d7f', '\x751f203d088d386fd18005ab44060538a6', 2, '\xe012edd57ed5fa289b8d4a120da9d173d09e3bced09e20fa349331a0d852e1c6dc3ae84589be922e5c25b33e6cf2b6766ec2f26520c54d3f4f66f31169465d09d10a73d15aea3b25cf73194f5e997739c2ad5fdeabee164c2f36e7ca54d16a9904920756ccc77476037ea509509b36affcf42a260d4249101db1510bf383911f7fc99e94dd6442f1eb4d1c45f038e702d53a8cc96df428b0774afdeb7378d2d1c048e21b3c8e62ead89745d434c038c9b5e46ba245a65753751d3ff2b47bbf3e22d3226afd653de4e5b142eae0a9dbf246b35cd989c0e5afa26d52');
INSERT INTO public.agent_runtime_checkpoints VALUES (9, 1, '', '\x751f203d088dba648880071f9115a2c8a9', '\x751f203d088db3696880063db5ac0e3d7f', 2, '\xb2c2b9bbe3ae957f131dd21c81e3b839a3095e4d511a7ab672dd6cae3fe7ce7baabbbf422599062bf1933ee70059a012be83335e51b855bff90ca83fc2b33eb5ffdd10a298c0f8f03c62fedf8ce43cb8492fef33a31e10f215245bb9cc6a5cfcb1ac4d926358df599d7b104fcc791901953cfb5d8bc3c7c049ecc90c4258fb11b9440ab517c675');
INSERT INTO public.agent_runtime_checkpoints VALUES (10, 1, '', '\x751f203d088dc66e54800862a65cd65315', '\x751f203d088dba648880071f9115a2c8a9', 2, '\x17eadda6773ceb0f5bc168bb5f65317d33f3b9fa51d316670cdf999b73c0ca38839830d1d4b1b1ccdc3debaccb9a8db4a56392181c8fcb3ada2a48164c240e3ed709c1deeea04aeae2ba2ea48e937cbb6e5970699f76fdc5f2b1452ea4cecb7137bb69ca31fda606ae942aedeb3966c1dbb6674063624541fb3f436bd3d1c9a1f11dcb084dc9fd303853c5d92f05');
INSERT INTO public.agent_runtime_checkpoints VALUES (11, 3, '', '\x751f203d088de561c3bfffb13ea6a9efff', NULL, 1, '\x57ab41a4ec5a30556d94d4d9b392c92eb5f7d3c27945111a91e61b79244e68b62c1ba1b9b72b53101aa73fd55e5173f01f8a73f67b913b20f425799987675554dc86b6abd24c4eb1f63c4a5ca70a7de41640e3f9d07d2ab2117283d0f269fcf5bf88b154b73f5c51047da084f5672cd8e754be09ba3a60d8ff5a136540ee1dcb4165477e69a4351e62e3fd740206e3abec816cd908ab96f6a1213a6ff46c902454aee838f81cad35ed801ab87d48f01c');
INSERT INTO public.agent_runtime_checkpoints VALUES (12, 3, '', '\x751f203d088de76dce8000f43c85f9247f', '\x751f203d088de561c3bfffb13ea6a9efff', 1, '\xa1b8026a68929b9212442ca5cb5365bde85d914edd9e9e7c709bb8ab1258519552500b88fe33e396c6e4df13f218cf766f613d44cd93eda162d469649c4708371970f1f5600cb44d523fb6bc88b2572519fa74a8b8d5e259b3e0532f09b756d3b5f928321b72acdb5515aea4d2be002670ec8f09bc6559c3e29065fcf41bd01513db390d418ec2aa05ef');
INSERT INTO public.agent_runtime_checkpoints VALUES (13, 3, '', '\x751f203d088df3648e8001e73f7f2531ed', '\x751f203d088de76dce8000f43c85f9247f', 1, '\x0d9e64d8ec1a623192330953597ab3855b548425396602b2b50ba614735c34ab90f0813c2b9f882d43a89146c52e8746ac7e26b4b84bba3ee82d7eff500365eae4fc3b40cd351d1808cc19ada5347d6205fb973ef46461b2c293a724d8cfd50f17f6567d3a6f25e1c7c902e89dc1d04e05e0c2ed454652b074ae1d940e81617df3711e65ab5afbe09434cfde4eaeae0a0ff54725f8677106110e1e486bb94d0f1b103dd6c97d');
INSERT INTO public.agent_runtime_checkpoints VALUES (14, 3, '', '\x751f203d088e03647d80025c7cdaf789c7', '\x751f203d088df3648e8001e73f7f2531ed', 1, '\x6b3380083ffc3de29ce3d48bd8cbc1fedf6acdefccb1fa487758733d6eb29220db5aecf8f2402df0279213811c97afb21b968f85c174db1108aa238e1fea9fd8744182645d4380a5f96ff9422937db2a7d9324eb745081ad7e7e7be3fa54f5790fce1a9b8570c2e70d52a9997649dc7d6c11ba2338aca27102601612c73f646f35d8');
INSERT INTO public.agent_runtime_checkpoints VALUES (15, 3, '', '\x751f203d088e0b6c5480035eb31fed2fe6', '\x751f203d088e03647d80025c7cdaf789c7', 1, '\x106c0b7e66e002624794a950fbf024e1401cc570e4b3aa83935c82118522dc4fafb23b3475e0a793bbe3724b9d814977cc6a3fa34d2f89a3a06bb9271e60f86c8f9330e4a3885bea950cf939a510556f49419b09bae318536e017a12b19c0d4f07e7abcd759fe3a7c8713033cd94a0297f846dea838e149baf33e59edcc6521dfcd3a64fe1c56eb0bd69859cc2535d8484fdef63f9ec4c642e31317180844ba2c28a90ba48eeb053698f75fc3b170174cfa98562e0e6477b1a481728044b');
INSERT INTO public.agent_runtime_checkpoints VALUES (16, 4, '', '\x751f203d088e60693ebfff1ad28509136e', NULL, 1, '\x08b85134995d31f254fb47e2f21fa5858c503b415f65dd907f01616dfbd79c8ee7c8488f90b4adc49c1876eb975149b9f73a6384b6e6e28593acbca6f1eeaa333158b6b843bc8bc6fb5cbf9cfdca068d0ded78d2218326a5f43c9c9940ce3955dad1e007a5b97f5a10e103edd602b4ca146c87029ca6c89b090894ec8fe3e1a31ebb9d406ece68bf0bf65f1f6f3deb119d17a300552b7297896dd9acce8aaa9c91fcd15e4d359b109f737896c2b36e613f74');
INSERT INTO public.agent_runtime_checkpoints VALUES (17, 4, '', '\x751f203d088e646a3580000b7c4ba2d4eb', '\x751f203d088e60693ebfff1ad28509136e', 1, '\x0faf4036258fac5bc7d27f3f7727258f885dfeb9f67dbabb07f3f24a15620e289bbb0d5e7c498c8b89bcd20de3dcf8be3f221602bb7cfc7da29d8da7ad94356a772c804d0c9be10b35ff2672b4c418bb2e13a52cf7945062b42bd73379c5b0f01a8555d24aac1874932fce7ca00b82fbe2d8d54f8a0a5d581b2671a3deee6b5123ee00417b8745e3073e');
INSERT INTO public.agent_runtime_checkpoints VALUES (18, 4, '', '\x751f203d088e71643f8001df5e973fc8bb', '\x751f203d088e646a3580000b7c4ba2d4eb', 1, '\xdbc06c01fa92f13afedf71adf1ad7323debf7190bf40ab78d0ed3c75bebd05dc5820dc4f9cefb010146ea93ab0cd8367a64f8c525e3c85bc6876b62531a0dd901069b2f0744abc313ef93f2efe7b9b91a92f8be20004e3c4ff273379f6f684a7b663f8f80ef24615c2c99e86923f8107cc53c3f4df1b51d7a8beace31cb017832adcd13860e459284e15798eb106eba8d475d8e5306b6f3d6c107aac8f3b68d2d1c63ee45a');
INSERT INTO public.agent_runtime_checkpoints VALUES (19, 4, '', '\x751f203d088e816eb5800234d9690f8c4e', '\x751f203d088e71643f8001df5e973fc8bb', 1, '\xb5292928fc06178586a6913a5f5d83911929fd5c091f596923f51f29bbc20ef2384ff233966e767a1a28d8f5a5b59fe9a1ba92f4edb12ab7dd75e25be6dac75d713444c304b123432ab1cf81fb004a61ca68ddd55b9df9f766d09054f379d43ca6c409a06a778b26ca6970d4c36d7c17a08d067fb82db2c07568fe0bdf096ce0');
INSERT INTO public.agent_runtime_checkpoints VALUES (20, 4, '', '\x751f203d088e8a62d48003c5d7854c5a24', '\x751f203d088e816eb5800234d9690f8c4e', 1, '\x74fb7d6decb67f8137e57dd902a8bf51cc8c9b8e97a8a5101cb6059b285dafec12c1f09b0c9dbcf45ca904b335ae9e43396d23642e4e9926ddae952f211cbb6a1c6ab0cc41f0890acdc6363df116dee046e192bb64b4de3bf7ac14e1fb9101258c15fb6c16f72f25b5abc2074bd67ed2d64fdf1de9d2432654a120f99da31586de4b05f9caf0b86298a6b4c01110e5c0e7d0003b0b280e2444a19188ec4f447e38ef8a8a0e126413ab0407e81628f4a838feda4c57da70134b3897815e41');
INSERT INTO public.agent_runtime_checkpoints VALUES (21, 5, '', '\x751f203d088c826f77bffff64a5f0cdfd4', NULL, 1, '\x17214791ddabb73202320fc397de091c2388b8470cab71766a706a52e7d6f54758cdc6ee27af775983d47dda8020fc7926d0024e5462d27df0b04a8851f14c2af3976f3079d486945a64dfa8573975c40d4de90c93a036b8630db5bcd558e9b64084b4a5bffe360089078a6d9db4c425de088c1675451724425807279b43ba0af94c842ab94e097eae9749ad3633891ca90390b346ccc462a81f185cb213a8a557c89613291e6e8766646eb3');
INSERT INTO public.agent_runtime_checkpoints VALUES (22, 5, '', '\x751f203d088c9569e9800054361c88f6ed', '\x751f203d088c826f77bffff64a5f0cdfd4', 1, '\xcd7e7d74ce3b1a83b87f946655b9bafb9061106c3937fefd344d167b6fa3d3371c848a07366314d624addebbbff6b37f84b7a7bb36a2755a6b867889b24766a1577d1cc8b2afbe21272dd0af5ccff3b1ef4dbab92504be4cacf49608eb245507b66dd2ee84a159e8e1beb2d7ea086cec4e43bf31c04058a1b18810967e38cd866c7b0956732919b5044d');
INSERT INTO public.agent_runtime_checkpoints VALUES (23, 5, '', '\x751f203d088cc26ec48001182341dff916', '\x751f203d088c9569e9800054361c88f6ed', 1, '\xfbda4a8675f5fbb2c2b6eb4861b9ce844a51cc7f903bc09fb97bdbf72ed6a1a5409bfbfec79f907fb935729bf680c6303c714f882f4819cab5a90fe7c3d88a1c2a3e0522e9f0121c9980305e0a06331870fe24e765cf7def649443560361edb592c88da06d6082e9d2f545caa1b567d97e83c7667f70109cd737df8da8659a972d50de47f49d6e1d50103499dfc6e0e9203ec9d4f5558c1f663e6a4dd0e5fef55c0a8518');
INSERT INTO public.agent_runtime_checkpoints VALUES (24, 5, '', '\x751f203d088cfc66e080021e8a67d450bc', '\x751f203d088cc26ec48001182341dff916', 1, '\xd9bd484b76397bbafef892e78e3ec21724362a6a89ecabe80bac8bfcf24bc4334973984f8aaf3e279ec691c5e6101791f59cd6bf286a774cf85f54ea4c17f9c99421499d746077cdc5369b414eb4e2ac2d90f80014d7db5a92e2929b2b15f822d0b0d1fbc8289781da45f412908709f21a03ee573cdb8f2b8f13a16ba0e41d0d64d1');
INSERT INTO public.agent_runtime_checkpoints VALUES (25, 6, '', '\x751f203d088f5e657ebfffcd623fb021bc', NULL, 1, '\x53da7532429f4ff4f21cf68670b4757efe11ef4620a1f0ed3d3f5ad7efed672c87f3be8913f8c7f83e684c33453d2213abfe6f0aa055ae74ea917ac1a9dc80c6eddf01b228acde78332b7d9a934e0c8c3534bbfa8259e179d35acffb4df6ba6bd7c058552cee15e1af6ec3feec6a1ca8d6cfd87075d5d30e37a043bf1986ec952b0dee5ae8b9d94fdf33b3c3e8e93d23d52c553a6b7feeae545ff6ea6ef0e1e5a5f3e7ecec2286a2dfa9b90d71e7');
INSERT INTO public.agent_runtime_checkpoints VALUES (26, 6, '', '\x751f203d088f616b068000e67810e0ec9a', '\x751f203d088f5e657ebfffcd623fb021bc', 1, '\xf9b87a81957a529826b9e060397ff2bdff22ce00fb01d5461ebc7de8a5d06e9ffa93d4801f2df39d7e57d4a9691f353d8cab53b90c24e38641e6448c9052ed4b759fd48e982f5a992e56eee8325f7accb2fe1826e3f2070d0d66097078f40d4e9a2d370f730d8feac59dfed4530bef4c4efc5e995b29e82d97f5ebe326e9386c00340bb162c1ce9fa0');
INSERT INTO public.agent_runtime_checkpoints VALUES (27, 6, '', '\x751f203d088f686d968001de7b30a05e9d', '\x751f203d088f616b068000e67810e0ec9a', 1, '\xd0042006ad0a938173dc75b2c62a0a961ee564b04ea50f97eedef5dc1a9f67cfa2b0be5abdc1d4901ef13434ead5b3a553e84729b75226b0fb506907f3afcf2c887b33d95830c2a6b4b89229694580ec09274fdcd4925795a272292f849e1408485d676266a7b9944b6bd0df12ffefa4d208f80218568906ebd9696da5015678b8f71821cd63ff81989080bd5b4cc245f9cbab251394e40a1de429a9f74b0800bec86ffe8b');
INSERT INTO public.agent_runtime_checkpoints VALUES (28, 6, '', '\x751f203d088f736411800218b41e851b2e', '\x751f203d088f686d968001de7b30a05e9d', 1, '\xf726f7b6397f7a714e97b9fd5a05c4043fb0631949faae9bb29f80dd4b0f0eb69b1928112d6ca4e5c4bd55189d85ca1d4007c7c57f36458521b2eab8be4f6f407167d93ee9870c74717fa94038847d58895ef5cb20b02405e2a2daa8950fb9b216fedacb02df5df7c504a598ea97f57d037446fa9a285aefe7fde6d1e4db642c4fed');
INSERT INTO public.agent_runtime_checkpoints VALUES (29, 6, '', '\x751f203d088f7a62778003e0997c952e04', '\x751f203d088f736411800218b41e851b2e', 1, '\xf59bf72ae6e6da39df4099b8ff881d090f398b6937efe60008170d8bd3d78bbe362be3e5c944e5e662a485f9bb583568281a572483df0e5f5834b8b6d40b49dbfd46c02b6c7b1be69c812ebdf927b6b22665d26c75d6012d09db76656c619425df14c4941a76639ce4d1399aa3b51a5f3d655d2fdd5cb9af0850578249ec23ecf39060816069429b4250ff08bd2d137c486a521dc84420fd49a595186f9b4886dcdb982bd8cfbc650cbff3337cbe7f30d7cd6f36e471d7cab3c370');
INSERT INTO public.agent_runtime_checkpoints VALUES (30, 6, '', '\x751f203d088f8567a6800440b6773cf597', '\x751f203d088f7a62778003e0997c952e04', 1, '\xa32e7c0a354492cadb7465fbbd64af9074c50e434c74947a2411a728b1fc8ac1f0c4a4b0132e07884aa3694eacee997dc9cf75c9cbca05241880dfa3fa48b95ec9e0b66b503614b2d40748919585e221d6200c386613cffb728a752f3820d26f71f9b4f6da8dedc9d9417f13a642a4e070ab5048f56f0b428afd46162cb6402080fb');
INSERT INTO public.agent_runtime_checkpoints VALUES (31, 6, '', '\x751f203d088f8c6d1a8005fb79088e9a17', '\x751f203d088f8567a6800440b6773cf597', 1, '\x20db6cdbef77085c4b9c7eccdcd5e55f58ef5e9784eb9d0f7a301be783c1656be27f854ec5c5211fa41b3698d5ef54f0dd5916bb82d694427664a00ae030a95f3710a7172be5c7466343904b4e8ba171886498aea2edf08e90526bd43f846df4b6d940c9c0eb65c4bb262468cbd189a0fca5f23525350b51c60c9dd1d349da9696efdcc528099640');
INSERT INTO public.agent_runtime_checkpoints VALUES (32, 6, '', '\x751f203d088fc268a98006bcbb4958cd6a', '\x751f203d088f8c6d1a8005fb79088e9a17', 2, '\xfd081fa3b7ab2128c627188cced4e63ee3dde30b0ca32ea9ada64e32a3d773689f97f792099be607fec4a1f25044a4279949c9c4b70d82c752db033798fd60d167d37bd0de3a937aff2e3c847d5c1a7cd68430a11852dd72f22571bca1c3a7776a0ed96ed403b0a82bd1b9f825c5cf11c69ae09d96ef7d37270b9755ef939580bfda36e43efca092305dd4994b2192c521da2cb658556224010254a4cdfa0e906e79ebc86357dc6839a349ddd0ab8e206479f603acbd21a3234f6fd3d56aac26f68fe168e3c6e0c4b7faf3f046818a06216262a4eec6e2377124b7');
INSERT INTO public.agent_runtime_checkpoints VALUES (33, 6, '', '\x751f203d088fc669298007f897cc4278a1', '\x751f203d088fc268a98006bcbb4958cd6a', 2, '\xe43a3133b57b926f6f1a05f6636bb39c3da58ad44b9194926a04f07cc3191ba5b5c67252aa5a66f1734ff712457c3149f928899806ccb4b548683bd587d63ea936b51813fa41a9f2372382f277a8b427b192748f2673784a7c07ecaaa6b5082068e5045f1098940b06c816463de32e5f2083095cfef3f41b297950231f1f632482ad41c52a5b90');
INSERT INTO public.agent_runtime_checkpoints VALUES (34, 6, '', '\x751f203d088fd06fb08008853d36cf9c04', '\x751f203d088fc669298007f897cc4278a1', 2, '\x0cca7b804d42f62c1593e8a677f5635451fec8744ed8ca781c926aaef39f687546b900515a84629cfc401196a2333166f19b938162f0e275bb4552e7c3fad8a543fa275e554053e6844c514a030a9146d0cea9437a7e1a8f915577a342230efaddba51788ea28a2da92bba831f542cfaf64a444e67ef6f1605f8ca5233607b6fa1c8c0e7392065a9c6c821999e32');
INSERT INTO public.agent_runtime_checkpoints VALUES (35, 9, '', '\x751f203d08900069c8bfffabae2dfa16dd', NULL, 1, '\x2311ebeb40317b02be648d69e86fb46a675e9bdb3b5785dea7206ea9f9209641adde17ba1a8f6ab70a2d82d8ddcd8737f6011d4287b3f5e0f0592f9b1626d6b619275ff750cb9ce7058e153c33c7d9a656d249943ac6a62faf30608a310aef94df983eec3d8ed716a28690e48cd2978ac1d02414b7c67d3283dca766ea');
INSERT INTO public.agent_runtime_checkpoints VALUES (36, 9, '', '\x751f203d0890046c63800047bf7de65979', '\x751f203d08900069c8bfffabae2dfa16dd', 1, '\x348012f5162385fa5aa8ddba9ae2928caaaeae965c19b90df5b420b750cd8510bdb0d8e1d430eb535069aac78a8f260cbc202d0a736a6bf1f0dc0a8554ea296e8e705de031d8698b61378fb882ef07a2efb2245eb5d5a9de284d8023ae59213db9dc4700eb5643fe69cfb5d044b2427fa125507cd8e3f11ecd3e8eaeecc9d17882454220');
INSERT INTO public.agent_runtime_checkpoints VALUES (37, 9, '', '\x751f203d0890246c8e8001e784d7b41198', '\x751f203d0890046c63800047bf7de65979', 1, '\xfb3a599399231f32791696a7f8c05df83dfef557b0759ef24dacb300dc00dfcde0bb411c507eb0b5d81647494a5fca26ad3ec3e837a9c20c1f17bfd476a9131a867967c4976fe711428def7516dfc249f1400c4da006b63ed1f553d1cdc08863ffb3d92e77410bfa603e70deafc9b3cd6d4981e9c5e6520077574aa968521c8591d71d6d5379cafa854a03c7011c42a5768a607e93dbceba426816592647230f3326c7284328d8bf93f27b4b2f57fc8439450020b709da99ad310112b7e79552712c');
INSERT INTO public.agent_runtime_checkpoints VALUES (38, 9, 'inner:1fb3cf93-0746-7ee6-8d45-0a34895f6338', '\x751f203d08902d6802bfffbc46224770d4', NULL, 1, '\x9f6338f1f0562a22a62ce2bc919f4c02d532a5593dbbda689915a29174de50d57cf78adcbc40490c09141cfb80475700de65bc2874bf21967e2b5144a509e27d147906ed48fa5be8414bf489e8b0dab8de17bf8f9abddbb67a71773bb28ffef39a87d8c6f196ae6a32316181b3ecbbcca7e698e95faed4628636e788a8583a61f2945f0c4e6303b323cae98caf0bb46d28ee6eec475b3c8e3a2c30bc3ce234eadabfbfb1e6c7805c0a898f205ef369a949cbc557e1b000bb49dd7247bda5ebf10dc68cfc4e555745d5e4a3cf0005b83112');
INSERT INTO public.agent_runtime_checkpoints VALUES (39, 9, 'inner:1fb3cf93-0746-7ee6-8d45-0a34895f6338', '\x751f203d0890406fff8000cb5fcc0d1888', '\x751f203d08902d6802bfffbc46224770d4', 1, '\x3e4e3079d83956603072a809a1306adaba60a800440d1182487b956ee7bf1f486f8a955647b7bf24c6fbe1fc50b6fa5cee182b3e89659f9f1d9b4ab8165cb319f3457a6f91840d81275ebba25770c9c464740d3b7cff070b7a455f59e73d8bd28f6b08878a50a82505a3e54a982662513e966c1be261759bfc60c9869754c4b201edeab20fdb5c0c478406ab2b3334cd00c15dff184844e758ec2c2b6570cd8882d99373e06a354fad490a71cb2c5e07410c31871e44a8225efba54bb474e411924b575b86ad4ab4be1f2a113c5a8b6b5b1ee6cd8ca19b89');
INSERT INTO public.agent_runtime_checkpoints VALUES (40, 10, 'agent_runtime.save', '\x751f203d0890656840bffe5aea53ef8c5b', NULL, NULL, '\xdb9c3fc1c1b932f2b073883f2db6b9e265d86064ee867c19309c2170a9ec82bc469dd1e0715831de15b53544401b6e29478cc3ad8728bcaa6554e2a71412068df29fae61e635214b1b50ef6d704e592347f39ef6dd4e595e8fb1b12534fd7464e3966a57385b1fc6fd8b3f5dc25d8e7eb291492ca4c7a0c2bf0d6977d5c0f56b60bd90818babe834c77c14fa');
INSERT INTO public.agent_runtime_checkpoints VALUES (41, 11, '', '\x751f203d08907b6e12bfffb1cbeac422ac', NULL, 1, '\x40894aee904031e65f2b737d96115a6365c2c64285af48cc2f00003370a14ea08be4973a2d1c29cd3bd6dd5c85924d88169791966bd8e0724fbd5a810f3e5e4b64477852eee48f93c09b0b4d9df64015279d7e2950ec3e041e9f03490dd3e2af7201ec7be1a05a2fa56a3e66337d98827c49dfdca2f9f30594e380be1f8d6419d0a42859f089dfde8d74cf6e316825d6a60b70dcd3c21962b141b3438d4873e996d0bd0374182fae9f2d742697f10fe0');
INSERT INTO public.agent_runtime_checkpoints VALUES (42, 11, '', '\x751f203d08908061e780000d60e2468415', '\x751f203d08907b6e12bfffb1cbeac422ac', 1, '\x8d46bd81b0778391063fa985f71393ec2fd107675d225b5860f58fff6254adbf8df3d33e23bb998bcf212349395dc250c09a84a0375c58251bee5119a63a634934432d80e489133f807ff3b576b18c550ba64ab99ef08b6a5fe044c3511743847c8d2d0393f480303228e398236e8beb5c20a6f28ac2e01bce52ec4e380cbbd7de0e6b53d5b3b173060d');
INSERT INTO public.agent_runtime_checkpoints VALUES (43, 11, '', '\x751f203d0890896592800133723f24f2ca', '\x751f203d08908061e780000d60e2468415', 1, '\x8d73ac4e884e1ffe520d7e5138572f1c5e63cd87c0cbed47993477b759da9772a0ccc8df170c1cbb20b884baf139c17885c8fb36e95067fc2c961add6cc0647cd1c31ee5a03a6e9a711cfb79f74fee4422ed7925be73a38d15801ab2c41f35cb2a50bc9fd3c7229b82506bf15300990b7368f08977ea1d3012b6700fc5e5dc78af217a23733a33904aba0a334f872316ce4750b252f300a4626b2ac39b006e3398e9256144');
INSERT INTO public.agent_runtime_checkpoints VALUES (44, 11, '', '\x751f203d08909963e78002a42fc1e7dafb', '\x751f203d0890896592800133723f24f2ca', 1, '\xbf5d00cb94f333681e63379aa38259f04e54c7f124b59cdd515f557cc6d500c3f0c5d028dc1ad43ecb8a732060984199d53578e5259d7e426d8de984ae76e2ca3d4f1e459c17cdeaad147d1390f0b0393b0e09ece6e55630def1f289c2f97622ca757c3aa3f9af0629aabfa5b59d708b8c6986d4bf91d11ac23378bb48912c7a493a');
INSERT INTO public.agent_runtime_checkpoints VALUES (45, 11, '', '\x751f203d0890a26b6d800323523d34ba3c', '\x751f203d08909963e78002a42fc1e7dafb', 1, '\xea695b23c010479b6a7d2f0fc689cacf56215c6f3eb9b3da9231edf50f3c83ce497ffae966a891cbba36d154e94cba3ca2cb0c51fd7ddbd56d789e025eb4f5ec9968a345e6ff6aef11a03864492214db9df52a08687228f38c251c73ccf91730889efce7ab92c8d986b66d79f7a52ad944d7e76808eebb20ed6c2f828f5e356333a18b50372b79df9a2ff0d7fa3001a0fdc48c3d6735bf1aacf3664fa7e8fafed05c8152de3e9b5a6654b4532cb55c0be2b0c219f3c8076e055bb8f0b1b6');
INSERT INTO public.agent_runtime_encryption VALUES ('\x86b4b63110037be7da579150f4c650e8fef0600b702ab69bb80fbf73b3c0646f46eb63f96104dcb183a974b3ed8e4a4ac0caaf25cd5a1734c3');
INSERT INTO public.agent_runtime_events VALUES (1, 1, 1, 'running', 1798580458.463605, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 2, 1, 'running', NULL, '\xdfe9f203d18d9c8f858eb3c2a65a0a913f1685b1471d21ec26d7f013c4c4aa3acc', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 3, 1, 'completed', NULL, '\xdfe9f203d18d9c8f858eb3c2a65a0a913f1685b1471d21ec26d7f013c4c4aa3acc', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 4, 1, 'running', NULL, '\xa3d409b245a8f98b80d4d606a1906f29958d842acf5a15c195ff12254577bf6a96', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 5, 1, 'completed', NULL, '\xa3d409b245a8f98b80d4d606a1906f29958d842acf5a15c195ff12254577bf6a96', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 6, 1, 'completed', 1798580458.56139, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 7, 2, 'running', 1798580458.571944, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 8, 2, 'completed', 1798580458.617687, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (3, 1, 1, 'running', 1798580458.622034, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (3, 2, 1, 'running', NULL, '\xc94e9ff4299e525e8edbc301cd4d7eaa772f6daa8b3da2920370f9d3352724248d', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (3, 3, 1, 'completed', NULL, '\xc94e9ff4299e525e8edbc301cd4d7eaa772f6daa8b3da2920370f9d3352724248d', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (3, 4, 1, 'waiting', 1798580458.665527, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (4, 1, 1, 'running', 1798580458.671763, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (4, 2, 1, 'running', NULL, '\xa2c914a82d6702c3480884320460b2b1d9a266e73e8763fde51b28a0e0dba53b65', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (4, 3, 1, 'completed', NULL, '\xa2c914a82d6702c3480884320460b2b1d9a266e73e8763fde51b28a0e0dba53b65', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (4, 4, 1, 'waiting', 1798580458.707377, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (5, 1, 1, 'running', 1798580458.463605, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (5, 2, 1, 'running', NULL, '\xdfe9f203d18d9c8f858eb3c2a65a0a913f1685b1471d21ec26d7f013c4c4aa3acc', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (5, 3, 1, 'completed', NULL, '\xdfe9f203d18d9c8f858eb3c2a65a0a913f1685b1471d21ec26d7f013c4c4aa3acc', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (5, 4, 1, 'forked', 1798580458.530547, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 1, 1, 'running', 1798580458.772383, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 2, 1, 'completed', NULL, '\xe86433a9c822a9deb851513200cbeee50623b81b7124a2b196d068193c9aad9f38', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 3, 1, 'completed', NULL, '\x361cbb025b7703d82c983ccde82cde73f0902d737bd936b5388f8c34b2cd50b649', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 4, 1, 'completed', 1798580458.803146, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 5, 2, 'running', 1798580458.80737, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 6, 2, 'completed', 1798580458.83121, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (8, 1, 1, 'queued', 1798580458.835017, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (9, 1, 1, 'running', 1798580458.843671, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (9, 2, 1, 'running', NULL, '\x7c719665df9e9738b5208b4da73c618c9bc5d24021f21f819493932e67e9c6e5d2', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (9, 3, 1, 'completed', NULL, '\x7c719665df9e9738b5208b4da73c618c9bc5d24021f21f819493932e67e9c6e5d2', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (9, 4, 1, 'waiting', 1798580458.884108, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (11, 1, 1, 'running', 1798580458.893728, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (11, 2, 1, 'running', NULL, '\x8d8ee38bb607008aab660f908bbdf3874ba7f0323ee9d2490f9e591d92c4586bb4', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (11, 3, 1, 'completed', NULL, '\x8d8ee38bb607008aab660f908bbdf3874ba7f0323ee9d2490f9e591d92c4586bb4', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (11, 4, 1, 'running', NULL, '\xa03e5f342634763ad664b64d3a9651744af2e6aaaeb26f39538a719e0e00f26a28', 1, NULL);
INSERT INTO public.agent_runtime_format VALUES (1);
INSERT INTO public.agent_runtime_format VALUES (2);
INSERT INTO public.agent_runtime_gates VALUES (1, 3, '\x294c66cb959a319a376916bca44a1501fb9450bfb8ad525eee', 'approval', true, '\x316951280dc99a4eea34d81b82fee994dc96351c85f62848c12ce0496adcc93c628ea8589b26be70b7ad00ee0a2e31e2d4b8f813abe1197d22fcad7feeb8a6e29082375fbac2f092871c6a6444a3c518964bce0278d6a4789f1c880e48bfaf7ec2e4debe438efbd4a45b5fff14d7bb8cf110744482a7a42686bf88eaa7c8f64926b95d4f7514d6695cdc4fd92de35b9dc89cfdb123367e908396abb7cda42b026fec65a6817e919c2c94786ff350fce10b1c1393b3f9dc506a5bb1e67cf018ecaae9c99bfa04c4ffbc7e329014159fe5a24a7cb8feb786c22b7320f1a2', NULL, NULL, NULL, 1798580458.660153, NULL);
INSERT INTO public.agent_runtime_gates VALUES (2, 4, '\xd913298f63b6675b065c8c9f950ad9dd89146466f5704a9aa6', 'approval', true, '\x9645db6c88ddabfcdaa7c10ff70515e65de89826ad27355446ac71bf4d6807c92538626318ca21acd843bb76d31093d8dbda11fa4d62d5c4f62bde93e9d44aabcdded48f012e6a3d3236e332fb26f1bd40efa833566971e7cc02bccea348bcc71f6638269762b7f6a3b7a96fa36b604d88e1f8b934220e381fbf2dc1c27ca661d959b1e9db360e2542744e095d0eec76510d7ba3e042bf176c12d5861a9c48de8559ee27dd4a430a48c5ab9d8720636e0cb90b3cc1f432e90272428e6f95ea62271a16e75048b88cb2c43d3a4a019bb428beeb4dc4953204e8f7d8baa67a5721539b25f4ca', '\xefb331b0705adb9dc640278f00a1a8981a3d86c8bc0a81504bdc522618347cc963bf1cbdf893278ba8da68a5bbe1725c8f61d3fbd31d1295b7bc1fcc914181913ad537f72ea3495fdff9bb5cf9aaec8f4b2c5e2893bcc44164ce335e79ccb1595a2914b4d406766957af78ce9031e8', 1798580458.725603, NULL, 1798580458.703915, NULL);
INSERT INTO public.agent_runtime_gates VALUES (3, 9, '\x46c659665aaf8d0aa10efb5ad9b4f04191100775758bb3155eeb78c91b624e8575', 'question', true, '\xbbef4c6a5602759b948b46dfc9a4c8f18ff133a555adadde7c100545fb18abddb4ee3814f4a4111d9bf95603ecd0c6f45fcbda88b99f8b0a3921453c527113fbfa5b41130de788857d5af72835a6bbda2a00858ff7', NULL, NULL, NULL, 1798580458.881148, NULL);
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x7aac7e0145cae79d4b8810f4e7648d776a1b67482beb29752d9162f261b62009', NULL, '\x04f26cffb8caf925394d5c26a3dfee1fbfe308ffde0fa5df39b8d31bdd5b377aa72419d810da636ac524e7b57cdbc186af260d36d7a32a804a01417563651bf8d5172138c1b24e8ab09c4f9754be98b2a3a71e2f1d3a84f72c2f632ec502195766d396f8');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x7dec6387427fd2b24b9ace9d899ee1a6eb7d872e50cfc064537d3a4e7251c82f', '\x7aac7e0145cae79d4b8810f4e7648d776a1b67482beb29752d9162f261b62009', '\x3e1a0ea6b08cfbd430a0c6c0f7141d704282f005c6d03d4cd62d866ba044f64893e615698a375f3f4e6fe852c5266137368b3ce61b03d4bda630020c2080a16ff862a659a4556fd4bd47a5852038e24eee5bc106390076e00f2151c0f1d277bcf15e04bcb5e62684f809c325741f4bf1eb62c4d55c37d776cb3a7dce1edccabe183272033bd0d01de72857b7a57e420fb9d22aac15');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\xa91442124a6aae215daa68c583f46542c28a914bcf7d41ea505e713f884f1bf1', NULL, '\x9d034d39137e3b6ea6b8beabd93517ab079a449eb39915ec4833dc8cc38bf97a21c195ad40c7c7665c57dd9910f15a95970e510742fe61a8e860933edbfdbb1f502789fdccf0b3131b');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x1d14fad62cf93ccc65bdbf7b9af1f796a08e3080ca5d29efb56788ee09455b6d', '\x7dec6387427fd2b24b9ace9d899ee1a6eb7d872e50cfc064537d3a4e7251c82f', '\xfbff64815a401eeefec822e1f4e04969d3b70ad518aca9967d5e5ea407753663a2bb4d512cba95a3054cc48861ba8b3512b5363d21d44201b0cb1f3fe7b563cecfa1a36a6f8955e49119cf1bc7428e43a2703f4ae8874164cbbcb2ce03ef0c11d61ec977e6ae7e3bc1a2e5d2de301a730959cd52ff7ab80e7af76494aaf0e7beee7e1349d87c1254207b6c248d8b9dee0138');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x523044c4cdf27115c44ab84efdd8a595173bf42dda65446c6f2d8e8b7aeb9b8a', '\x1d14fad62cf93ccc65bdbf7b9af1f796a08e3080ca5d29efb56788ee09455b6d', '\x9e7efc67f92c76f6339ceb49fd1b2e183c4514b0dbaceefd2f5d2a2e71679b49d3b3becc3b731db3902dfa581064f5aa0442dd280d6dc6fa0b978970a1b8bbfbf51eb64e6dc6d8ab6dfb6dc6ed258fe62c6c02bd1fd9343bdcfae9496e4d073d1f2dcf17b62b70a44a137447be9c6f3fa92eeee3fa5ae29e41561e78533d309237f22f529e87a504802f9f30170fdbff8585ad2b84dd5bfab387eaa04c6e682ed876ff0b072a642aac4a56bf');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x1574b802379c61968352396674dd00c68c1f16c0bb063b720693186ae1df6aca', '\x523044c4cdf27115c44ab84efdd8a595173bf42dda65446c6f2d8e8b7aeb9b8a', '\xd24d9815a18f514b10dc4946002bb7bfb5c388e5fe72cdfb7d0cbb0238dca12ecd02cbe93408d099c4237789f2996d860da18042f8bcb562dc0a6fec2070d9ba9a5900fc6f9ba35a1dbb3fa7de4213eee65f8a314facdd4cdad6e49731b9da8b956566b288ca81a4a02eb4dbfe9b0630fac728803f523bf5a59bc94fae7508f47d7f0602e7e2f75b32b70ccbf2200678a2322b1c10968a2e297dfc1785dffafc4279ec75aae57e52fe857e99d309');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x357004490540858e60d0f126f10f57436e0edc6e83995aa5e6d0cf054041dcad', '\x1574b802379c61968352396674dd00c68c1f16c0bb063b720693186ae1df6aca', '\x0a6f143da147c70333a673f76e54667911943c92eb24c374c8111647f1be608bf85b3344c77212f8cb5e7fb76df6595f80c3dc40e90cd3a8c16a8e76ae923240c2946307a379c31474708249eb739e73fb09c2907f35eccb1ee77c23510e629f0cd785274480a1113dbebdecb354326437b731cadeab4fbf2e0ad647ee16669f5654d490c21b2785c54af059cd0c');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x1c02615c94e57dbbe9d8587320ad4e3f80fc6a1866eab8e78b85aba26e7f23fb', '\x357004490540858e60d0f126f10f57436e0edc6e83995aa5e6d0cf054041dcad', '\x8ad9f92196b965139bba2945251fa82894d12ecc32e5298c92bcfdcb39ae9f071d039794325a7d2cd219936dc73dfe79bad2b3fee235a34a3c80ba6298e89768b4269ef2389783260483e64537eb58b19751db0a31bc88465925ad3fc8cc968854d25f0cc9fdfdef9491');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\xa19dd861f7749d36217be7902c3b2f25aa8479f51b27542bd04749588a61a0a6', '\x1c02615c94e57dbbe9d8587320ad4e3f80fc6a1866eab8e78b85aba26e7f23fb', '\x824d3300a889b626e9645392ca79acbf20a9007026e56cc6aaced8cdaa83e952e495140161ccd1b3c58a3debf01f2c677957f05f0f641beb5a499919b547efc8ec5be1a0fff59ae3edac92ff5a591fd554b71902e982d86cf3ed097812da0f02b211cd035a4757aec7ee836cd05c258a340f5aa03ca6855997f7d1572ca6dd304aa38df03cc04948a4ed385df626d36b47f3a982');
INSERT INTO public.agent_runtime_pieces VALUES (3, '\x553d83cf30c69d0b014cb0c1cd60040133f2c2ecef20aa2995164bb9c29446cb', NULL, '\xf0af5acfcb92d49b4b08e4ba151f727bb52397d056842bd0840b71883ff6e736176435a23e7f3e0636e7383a3d06e9e1db49e4baa234effcf4f3c75a0198a256e1edfb09fa806aaa608dba06db472be5dc8190b9b074764d65282fa7dd2ed682b1be16a59e0193');
INSERT INTO public.agent_runtime_pieces VALUES (3, '\xe8a5d61ea5aab114d59d219ca04444a0f9a12f749e5f75bfd473630c74e9a28b', '\x553d83cf30c69d0b014cb0c1cd60040133f2c2ecef20aa2995164bb9c29446cb', '\xa6c0818196a423a3a11205f7827ed053c7af94f37a6147b45ed4b59c31bb8360bcd270b3b4d8a0d39bd84d38b4ab6b6d2a92cde3e88e39ca4559ee98211f6c65ffe008651f67c2a79841e276d5610027e147131b7db334624b357fa674f8e6168ffe87e540d12d720fbeb05fa8c6bd4b139a7c61241b06b29f19cd4f066ca9fb6f8d6bdc16b492ba72ac62e8553044222ee20c98d1');
INSERT INTO public.agent_runtime_pieces VALUES (3, '\xa91442124a6aae215daa68c583f46542c28a914bcf7d41ea505e713f884f1bf1', NULL, '\xb92d38bf86942f39f1683a62081f863c90e18cce7961f0f2154854d39c8ee38e33e87514f6664b4db31c1cf1aaba4bd6b85451054df585edfc32a52553c45cf475318a576d4b2f94c7');
INSERT INTO public.agent_runtime_pieces VALUES (3, '\x4395aef4a32399d79e1ce527ab418eed3e802e7df51864a07adc54786d872009', '\xe8a5d61ea5aab114d59d219ca04444a0f9a12f749e5f75bfd473630c74e9a28b', '\xf91cfcf59acdfd23eee82cffd9f3b537dd31c21d10e7549d7c33c4c2983a81b46d93f02b7cb071996a73773789351e982e0e2948b57922bb3c11a5072688edc252169a30878bc77dea238dfbce8e9c0c412503ad8da3575945503f23d8a8da2094b7c4be05da448405851dbd92b315ebe8c7340fbde4c1a4b5d2ed472fba3076ba51f02dc06b1a917ffb9b44c49a42205cb6');
INSERT INTO public.agent_runtime_pieces VALUES (3, '\xffb17ba54659996001e334a0d2c4c59d42b54f361b60b8d37ce0dda3217415ca', '\x4395aef4a32399d79e1ce527ab418eed3e802e7df51864a07adc54786d872009', '\x4b44a10a11797f8f64659b893afb096e6f3880ca5f072830b75c160d3e698181c4008a0df3a6a9279de88986cde0b297352c9e544328cf52bbd1a7fb020c004467ff9be710098b0a7562d47a36296204e2f49001a1c429edf8816ddee1f2e800ebdc177f2b3a28b25214a561b421499eef92471082f5613ac2f0f0718cdd04c7ef2c007a1eda363185c303d7487d5601b364bcd6181eafdc481e000f1d8fa7dc3eb46af42cc3b6771e70274e9b631d');
INSERT INTO public.agent_runtime_pieces VALUES (4, '\x3c0c569c8ae7ed20ec31e4ac8eb9f071657fe654be8d65ff033e65e58af2338d', NULL, '\x32d161e7d975cf76e04c659a0c2386834ff78ae202b5f225e1c9a14f1d51afdb016eab46598deb796a829c4d5626d81ac288a818795c24169a02a4c41a9d617c7a95882d36af0d13a62ec7610e69c07ee2865b82e741c911e5ccb1dc407c10a71996e0e546172c');
INSERT INTO public.agent_runtime_pieces VALUES (4, '\x5bdd0c50c8f06676c578d49af699094939e5580eefcfb28971200e27b7de4618', '\x3c0c569c8ae7ed20ec31e4ac8eb9f071657fe654be8d65ff033e65e58af2338d', '\xae006a41f6c92ebd15e2997f9ab04b63173bdd66d6270236db61b289cc3c17e8c2356d1ec0e1cb3f22b117517aca6a7f02717e2e85ca87201e25fbb89c05df1b5255572dd3d8624a4fb2f866b301a8f2d29fc107c68bf329cb3375b65d06ad5c96d1634c6d0f1dc706f683d141f373e9afe37c9cce3af86de495d3f1d1e1b66cf4130171a0ef90d81508ea007ba9924c6dd9b4c8a9');
INSERT INTO public.agent_runtime_pieces VALUES (4, '\xa91442124a6aae215daa68c583f46542c28a914bcf7d41ea505e713f884f1bf1', NULL, '\x07b7882255adc4410ceaa3330cbc9701ea30eeec65477be164c1ceb49206d97334fdf14eec83909924c346b9c5c22ee21c35056ffee5a4fb739f30f749dde408607d690e2a51ac0d92');
INSERT INTO public.agent_runtime_pieces VALUES (4, '\xa26d82f8099798df7dc50f93436ea72dd4aefd40df7666869e8d5a0bb40280e6', '\x5bdd0c50c8f06676c578d49af699094939e5580eefcfb28971200e27b7de4618', '\x4e2c4076106e7d4d74aa4505cdf94d050fecbbc5a5c568f7b4469ec42c38ed1e0543c04aaddbfbffb9b8caa898e63eaabb7a8f79fa2836c289836ac5f9d8b3ab325fffcb6a0faf947bc1127d4d6df10ed92dcecb1f1fbb518dbf804a1c5b2ee7293eade93de3ec2465eb2d637734e146548b286c6b4c8596b64cbe3ccd735e3925369879f1345b1f135599b8debed9df24b3');
INSERT INTO public.agent_runtime_pieces VALUES (4, '\xfadd5f4aab894fcbcc8b88e496450519e27f1d4a2cb0a701dba4d9a2475165e6', '\xa26d82f8099798df7dc50f93436ea72dd4aefd40df7666869e8d5a0bb40280e6', '\xb87ed518fb9b1611de081dcf3b42bfe373fc217a78ea63dcd37104701b698bac44319f1cbf5bc7bccba477e3c70bdd1c08dd65f8e13b01662a673153718a0c448e977e9f9bbacad873f27d6a4dfc53afa716d49bb58c36d73d98760e5e4cde7759baf8bc173851751469c3d00f12f243e88989b778fbbe140f6e21e185e998e04e1b83c4dc4321149ff5f65d1caadc7c1d015fdd5c2f4e74824a711821733c91abb0ce0859f96c68110d9bcd');
INSERT INTO public.agent_runtime_pieces VALUES (5, '\x1d14fad62cf93ccc65bdbf7b9af1f796a08e3080ca5d29efb56788ee09455b6d', '\x7dec6387427fd2b24b9ace9d899ee1a6eb7d872e50cfc064537d3a4e7251c82f', '\xf9a08379d58bcfdfebccc3810ca4d7dc2548552017a9a39661eec150f7440301c819e1bc1bf5be10d6219f247f869de739fa3501736830d9c0972100c35b8f1e91d1255e421047d679c65bf6f634a5d139943b8a0daf7ca3fd09648fc0f0a437ab8e4e526f4e15cd03c2512b22632bbbbdf2230cdd354cc3a9ec17918a8891fc498545fceb0d0531c6def2a5e60aaa4d4a53');
INSERT INTO public.agent_runtime_pieces VALUES (5, '\x7aac7e0145cae79d4b8810f4e7648d776a1b67482beb29752d9162f261b62009', NULL, '\x54fed816e043ee571f34990abc000593c8717dd94407b3a0335aded43cd347078afb2062abf97cd71c53114f4d8a4b74788e60c4eaa54578167a86a3c9deba4656c8e0b76a9da681078af884e2792896f25c078afdad92efa43b453a2740155bcb4f1f7c');
INSERT INTO public.agent_runtime_pieces VALUES (5, '\x7dec6387427fd2b24b9ace9d899ee1a6eb7d872e50cfc064537d3a4e7251c82f', '\x7aac7e0145cae79d4b8810f4e7648d776a1b67482beb29752d9162f261b62009', '\x720b18f4751db74662aedb94f51e20acd468106ffa327c520063753379225ee8f9b885314cbf31ab32571611e1ba1d5b7c48241536140bad80c48a6b8385b577498bc5707e02758d981436bbb8480dedf74f7d01d5135b726be8c40fe01caf68c08b429e7c813db60ef8081ac977fe6fc282baee127b0d0989e8af4c562051d26c08da3d9168ce06c9869271b68abe187a1f6b3ea8');
INSERT INTO public.agent_runtime_pieces VALUES (5, '\xa91442124a6aae215daa68c583f46542c28a914bcf7d41ea505e713f884f1bf1', NULL, '\x4257b142c911269f923eda98c59c2aa3bb72f9991ff79c6a7558ca29865c94f736ce3adbc6e209fa6ffeca608a3ac600163dbd54490929c8b11af18a246b60da65dcbdb0c0eb8b663a');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\x7aac7e0145cae79d4b8810f4e7648d776a1b67482beb29752d9162f261b62009', NULL, '\x4afb7ce57ca733cf51ef25d69b68088909db3a73d6236702b4cd97758b476a3db61550256f5554ea86259ce7468fb4b5d37dd82cc18a560ed25ce6823ee21dd75fc723358b25af694bde8234f01260195fabaccaa92f0c66e0fbd34c9e363cf6dfd36853');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\x66cae1d33874b48d1bcae7d6f0843554ca0eb422bb6904cec0b296a9fd5f8bba', '\x7aac7e0145cae79d4b8810f4e7648d776a1b67482beb29752d9162f261b62009', '\x009bcc5b5abf2f8412b4a2923617a1c4f193daa2dc8c0a8bf8528cdfad10efb609e2f88a4bfb036c9b51906f33de358fb9962ded58100068971cb5d7058be8a843b82787a5d75801bb9c68bfa2c324b72742f77e73d2d3eec41de4291f5c4a577f1b264e173f0be03efa6a906c07709d1f7cca88b774c1bf0451ba026564195f309940df55dc7d12e456c64a4d2ecfbf4849cae3383655');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\xa91442124a6aae215daa68c583f46542c28a914bcf7d41ea505e713f884f1bf1', NULL, '\x373993ee505c6f315b3f6fef67bcaf1e613d11139ecf82a5a85dc214b892925e20c8616022ebd4b87d06d83c16ff6e52182ec53dc5b0e104f4cd68769247f28f0696c256acaa7afcd7');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\x0de9923e31c6e8caa127c5ddbb46bb395d72e2d4a694cfdef692158511aa7626', '\x66cae1d33874b48d1bcae7d6f0843554ca0eb422bb6904cec0b296a9fd5f8bba', '\xd503b8d5d617b3b1de0ff4f3a42f4f29cfdc1abac3c4456340e9cdfb9e82d012fcf22bc44e95e4bf5cedd3c53ee18055ffaf7372f06f6d353612028e2921dbfdc9c6774f78a638a93879f3e964f9ea2313026a7387dc586fc3fa8c4ce81898cf17cef0f429290d61e9acfe3ce80a6f3697485c4e6dbc5335fb0ea84dfc7d92c1107bbaaece4a9389611f0bb87e5b683b4ca1');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\x0f364c611479c4480e5768fe01fc8994801dc89014d2cfc4f4351e9157426d04', '\x0de9923e31c6e8caa127c5ddbb46bb395d72e2d4a694cfdef692158511aa7626', '\xe297dc0470e5ae4dddc126b57af554d2923034c400546f974af4579fb9e4bbde758bc629de9fe8c6f24a8d722881ab3cd10378e74972bd2e7e56591627553e227d5d118e1577127a76d23d3a156742aad70348381c4f257e201ca8b86bc6a31dcc0ba3b790a049b91c3fdac02c2842fa3c140518db448446298e7caf5d4652ef806225ac1c7443246261a209308b88fe2c5c4a5ae93dd79c44dc894646ecbc04ff9e752aafaa2b171a4379df');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\x23122929a6c3e87ba9d806998960dbc5d2abc698d1e6a8b30492950ca30df3ee', '\x0f364c611479c4480e5768fe01fc8994801dc89014d2cfc4f4351e9157426d04', '\x581df1381faacd4465bd3aa93ee386007853d941ecec73e3976e2c0bcd87fc48da8dd4c9dafe33d084e08cf7a656ee27a227efcb686b60759929d00a003d091e35087671e20924fd604c5da4c8b8ccd71de67237f61362e5fcf2733b20c8e279f2b9eb34153fa82dbe11c697d1176a610f4f34aa9e9c0e681e24f7450f645ef0abcec36e3aa9e4c73ad6111baa01f22e9845061ffb70970fda51d74ec25896bd60335dcfc5fd8991e97c91f8f961');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\x44721b58ffc61b29aab2e3c67594dcc7758c00320ffafe05eb8d67a7a874e0c1', '\x23122929a6c3e87ba9d806998960dbc5d2abc698d1e6a8b30492950ca30df3ee', '\x9f32d5d9191c14697806ac40e8e2939932816442c44d81eb513d73e8e9adb9b449ca1b08c73afb1136c06dc4b04366b18825ccadff79df15e4a5143f8ff1179dc18075c83f7429a4d4ebaa7c1f3ccd8d02f020ba6abadb1cdaba24d50546a9d51ee1a8e507818f2ab6eb12cb955ccad463b0b4fc0277d2335a9ecca9604b2ed4988a20803d6bb60ebc8e7f8bd13f');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\x7e0c747cf4ef8a0b0c97837083b9a786ff0d56bc56f53de137ecf8d0f5c35476', '\x44721b58ffc61b29aab2e3c67594dcc7758c00320ffafe05eb8d67a7a874e0c1', '\x6ffa94e98d7c5b0b6008863adbb18aba653fa87600085ed8604c30dbe5b446f66f577dca1370927483abf1f3ebcf0d426b8a6f60b5dd7dad91d90e2b6def16298e4b831cba29df5b36c609d8fcf4ec54d8f3d81093d70b3e8785245f2bd48faee01afd7147fdccbd03d5');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\xf7ff5a003f299c78150fb5b3fb23e3c1bad8babeba4b8ab0916f2f85a3a2a408', '\x7e0c747cf4ef8a0b0c97837083b9a786ff0d56bc56f53de137ecf8d0f5c35476', '\x68293052599865fc5ec519fc17a433ea67b90785fad7a02a4b40f5d713e46923a3c3e25b359673c6dd06e7092cd23d73482f62eee95fb7a38a65a61f069dde7e0c90074ded5dac4c7d661e7116a6840265239672486f5dc5c32f7da24dd51bca8ad05bddf83e856bb2751507833cdaed5bdda60db3dd09aa9b89ca6c264cb6ba0da0e17e091ca84c8a8a98dbf67ebac4dbe299e6');
INSERT INTO public.agent_runtime_pieces VALUES (11, '\x7a494a459df58368cf02e8bbda8cce50e64f67b3557680e26d4ba39f01ffb6be', NULL, '\xc762571a4999f4d16be98cd0ed6e38ad7583c404ce0e5ffeef077c6e85b9472bb5005dca69a98c11a27135847e3206bb1bac59a1e50f77ea9398153a3c7f42fa1f0fdf9dc728b6c7cac0ac374d8dd5ffb6777a3b78fb02284a72e039f3e7751e211ad77b67032b');
INSERT INTO public.agent_runtime_pieces VALUES (11, '\x6e1476e7e88214923728e9c645031963905810e9a3a22b7c6a83736562a91b1f', '\x7a494a459df58368cf02e8bbda8cce50e64f67b3557680e26d4ba39f01ffb6be', '\xd20db80a7250149a9b1f47fcbbd0243ff980a5f2a5c6f7a4db8b1645e900619437156380da0dc904e7bf301af3d64ef7f7396da2e29efb6f8c509753a4aeb99c984874ee313bb890d853825636cbd5d6a8d31bd6764c63aeab61141e01bbf18e7dbdbc6232dfefd4e8a2d0d77f15ec8fa5c33a3616fdc2f69508fc3696bc2754a0c8fa8bfefab8c28d593ac98a3af025e2025e1fee');
INSERT INTO public.agent_runtime_pieces VALUES (11, '\xa91442124a6aae215daa68c583f46542c28a914bcf7d41ea505e713f884f1bf1', NULL, '\x2f993a8392378c92e2cbb3d7cac0951b56c26160a0a8845147ffa2387a31b86e19a2a5d372d7217219caa236010486204bad9cc47eb9a077078a9809ac07dd7327b7e905c208dfd46e');
INSERT INTO public.agent_runtime_pieces VALUES (11, '\x72fe69793608e2de2ea0ca127abbd26c043f1a7c340f83a055efcfbf5407927d', '\x6e1476e7e88214923728e9c645031963905810e9a3a22b7c6a83736562a91b1f', '\x0304ca2f1580987bef0e57b90b3753c210c16f2e0279e982643754ce10d3d9feb86a953edee8eb7a76a18c0dda461cea9b7746d39c8821bbef889fc8cb925018067c109f1337a9b538a10d3b0ef4c1eb2f6e0b6809c503f9cae1de77c1a9240b673d459f89ebac49e128bdb0f4e83acef5d291acefa21f82adce2c2e548d0c1502ce3b3e3e85f7e92cac8689ff9df96c815a');
INSERT INTO public.agent_runtime_pieces VALUES (11, '\x576c3ea6daf67d15f8effc8feac2116d205d67b507f93f9b5eece2ed1d091643', '\x72fe69793608e2de2ea0ca127abbd26c043f1a7c340f83a055efcfbf5407927d', '\xf0d8c51fd5e3b70332ad877647c27e0ea1d3d5d34e95154a508d8d27d64ec1d3002ef52f85f12773b7930ea648fb13b842a14ae8e893788fbedb889718a40e2d3a33b792180613fcac63e5c6377128671b415035e02e2a4870ba25a81098df17b516d3961cb8bd20f1589061d1dfd13a2df046a47c632268c80ac2ff9fe98dac1fbd2151c7b686646377d82acd638ffa89c4954e39b9acb6a727b8efcff7bfddb2009ff257ae6ffd8cbd27c0f7');
INSERT INTO public.agent_runtime_recordings VALUES (6, '\x06789f40f9f0ea2d5f427d3468e5c6cff835ae296d2f71ea9b551a320961b690a27f2287e5bdea6c60fbfbea38fed2fd90f38b770b64419a8ceb0d5558d91a4e94f678f3f423a9a4ceb7c2988a0cd348d3925560a821a29b7b8ec1fa23ca154c00d67f76a35830d0170729058a1b4858d0c987033fe9c63f7472f0e85e2e523971358836e03403ef9c27c4851f0fcfe13ff17ea2374c9641747da6f134846981b12ec699f41969e72bd0b0fab00dc5fb81f0dd5342be8b4438f07849d7ac9dd6044b9a0024887add6dd663320083bc52d2d61c684a92d0bf0a7f49d10cc8727183be35d827d88e8b436f8a526f97439b27cdee9becd72a1c936f85');
INSERT INTO public.agent_runtime_runs VALUES (3, 'agent', 'waiting', NULL, NULL, 'admin', 1, 1, '18bc86dc356e42f6b8a4af580f912592', '|1|', 30, false, false, 0, 854, 44, 2, 1798580458.622599, 1798580458.659003, NULL, '\xba3115408b06af6e58e4d9eecfc10068a7b230dae973c536a8da8cec7ed67b6c26331dc3d1a820075c9698', NULL, 0, 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (11, 'agent', 'running', NULL, NULL, 'operator', 1, 1, '04a29aa8bbde4bd2b87244e185b75b3c', '|1|', 0.1, false, false, 0, 854, 44, 2, 1798580458.894336, 1798580458.919513, NULL, NULL, NULL, 0, 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (6, 'agent', 'completed', NULL, 'completed', 'operator', 2, 2, 'ea925c11ae334c8e9fe54582bde45cfb', '|1|', 30, false, false, 0, 870, 5, 1, 1798580458.774993, 1798580458.829901, NULL, '\x3c117384f1bcfcad318699fabdf7505e2f59e4aeea21be00713fb7187c355fd3ee702452fafc05ed64a737', '\xcc08505ee3387ad6b0228b0147efaec26d17ce8fe253a7a7e7c93b336922688779bae0c368f7621884ead21f13758bc6599216fa07b72c0dbebcf3', 0, 0, 0, NULL, 0, 0, 1770, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (8, 'agent', 'queued', NULL, NULL, 'operator', 1, 0, '64c7da67e71145b7a2b12adb9adacdbc', '|1|', 30, false, true, 0, 0, 0, 0, 1798580458.83562, 1798580458.835622, NULL, NULL, NULL, 0, 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (4, 'agent', 'waiting', NULL, NULL, 'operator', 1, 1, 'b7a5a4408b894c3d92cd6d32d1bb89e1', '|1|', 30, false, false, 0, 854, 44, 2, 1798580458.672472, 1798580458.70284, NULL, '\xdafe84b62a1120d314956fc91bb867d48095d0dc2780cb1be067cffa12126195ce8e8617ca7d00260271a8', NULL, 0, 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (5, 'agent', 'stopped', NULL, NULL, 'operator', 1, 1, '', '', 30, false, false, 0, 0, 0, 0, 1798580458.7454758, 1798580458.7454758, NULL, '\x4fc37d24d8891dddad443b0a23c2bfa23cd49d12a86d3e676a18335dac7374a988366e7d03cbf5de1bde1a2bdb02dc0cc7483d50e933887d6029c61d64a07c8b8dd5096ac9c19cb479060fc045bc33d9df', NULL, 0, 0, 0, NULL, 0, 0, 0, 0, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (1, 'agent', 'completed', NULL, NULL, 'operator', 2, 2, '174996f8159548c5affe7654684366c1', '|1|', 30, false, false, 0, 870, 5, 1, 1798580458.466875, 1798580458.616258, NULL, '\xd2691a97ca4d7762ab1b3350ccb1d48750b85980854370997683fb15633dc7c5fba428a6befdefc25eabba', '\xdc93bbce0e27f4b84978f789cd2f5655e261810bb413db5f1b7817db4ebd68072c6742367e3f6b912c564b64658a0b9373cf0656bbec0419414c42', 0, 0, 0, NULL, 0, 0, 1770, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (9, 'workflow', 'waiting', NULL, NULL, 'operator', 1, 1, 'b0005127e5f44e98b6dc1c3515f9ff19', '|1|', 30, false, false, 0, 0, 0, 0, 1798580458.844197, 1798580458.880234, NULL, '\xc3880aa65606cc0e7f16d38bd53d6f95855ae11c58ab11676fbe0461ba9481a6b93366d1ca56a12ebb6150', NULL, 0, 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_threads VALUES (1, 'completed', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (3, 'waiting', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (4, 'decided', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (5, 'forked', 0, 'ac5147efb84c449da75f6df21ef1276c');
INSERT INTO public.agent_runtime_threads VALUES (6, 'replayed', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (8, 'queued', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (9, 'workflow', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (10, 'default', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (11, 'crashed', 0, NULL);
INSERT INTO public.agent_runtime_turns VALUES (1, 1, 'operator', 'r1', '\x794691eccb1db3e0a994ea23d49e61e626cfd4de048a4f88d733e53be57bc22e9c', '\x81f46b3f65988508d013f4c5ec3cae8cc3207568e991b4bd0a45a27d421fb60113f2bf74cddf77c5c0112704309e5ead18b1fbeb04c2766a248cc19a36374593922ae8e7fdba87896dc59962170515c9cc3b247316f5422c963833b9fe9d4ac533764c8a93d0f7bb', '\xa75d7a25810884e6ab938e1d0d8253924578340853bdd6a97350c00ceb0b7b5e0d49bde3e47a60cfb4320a95f4e685a990bd56e568bc95', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (1, 2, 'operator', NULL, '\x7ded1280a6eda88b75cfc3e98954a0e6621547f3516c224a31447f868864036619', '\x7613deb8907c5e28dd1c41eee22626108de334d8d38e973a487103cb90ed898b8e22dbd2e11e3b8738b7fab570fe0902160c40fbe0fd4d4610b7a7d0029c1290e20bbe1c0a625b41fbe1929f8a07bfce71e4c06054ae3e3de79bce1ef414d726bd8c34b18ce674782245', '\x84f7ca9c4c96becc41c2969de876d625037a04e3b2102f1a014d7aeeffeccc236ffd855e613753a35f4a879912859c940f85e87a7f53f6', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (3, 1, 'admin', NULL, '\x307557233593c6301f84a82aec36338b4f237e53126a3c4c759a165415c1807359', '\x77401dd9eaf8d4139edfc51bfa5a8fc933c0de01f287f26db4d6c8f2908e0cb655bf440c3d19fd32dbd59c13903ac6d8cb0924515815168b0592cdd13c20d80b97ac8369535489e3f94d2e42565cf528179c8833d0e4564836267cfe0c1f7c7c7e90d47a0464af1df1c3', '\x1669085abdc007f50c8da5db58a9c0530f9ca8f9b2de50a89a7f51c66302c85864e9554f51ba6f2c123352', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (4, 1, 'operator', NULL, '\x307557233593c6301f84a82aec36338b4f237e53126a3c4c759a165415c1807359', '\xac3c92db3f600f412724242ce977a506262fe3a20880c4b45e2c6650c16b8ace629e983612aa8a5c72cc576026e0af08b00676fc23487bbb04c4dc9002e6cce63ff7a0dbc4bee60861abe200798d19a98b9dcfc64c842412f00195b37a0d4ab31aff91266ceb3b02f91f', '\xb013991e2e341c603fe071776ff38cbc83c05e1522f0658953433593e7e86aa91bfa28548a7e925e717103', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (5, 1, 'operator', 'r1', '\x794691eccb1db3e0a994ea23d49e61e626cfd4de048a4f88d733e53be57bc22e9c', '\x96740c11c7e56c0a6f47c022eb53d81e8c5db5d2d8654cdfd27a9b6dcc02f0b108f9b0120fbe058a6fe75e1699deafdc871669d22698240434b4daf03f3717ad126abf429136b365df48721687e9168b15a4d0969c09219f2991dba2fac872018af3921ec7b1d2bd', '\x683ed56c2d395b4a70ba1e83baf3ddce12ecadebedf7a4cee2dc832b86bc98b24de06404f62e929f457150984ad9a4161d1a28b3c701f5', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (6, 1, 'operator', NULL, '\x7f8441ebec461985cced8e1ea932e5a61eefb5454388b77cc4f8b6110d8b6ece93', '\xdbd16b02fda763db3437715182727939d30f6148b46ce7fd5539e9b91a58433210467222584566251fb781677b3484d6b5b138ac8afbfc71a7fe56e28dc55700fcb68119c79fc77e81f7b7ccbe118982ae43c0fc24775c82e3fc89d97de2a6645fed6b6e53e7bde2', '\x9139e85d7d8559b3402cf9edc949c074ddb28de38d52eed10c278c7e34d7242718dc15dba2494dbaadbd45922194356342eaad5358fd15', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (6, 2, 'operator', NULL, '\x0461397403053731a9c577247cfbb792e2f0c37f7ddde974fb0f5e01a09859a433', '\xb8942d8895ccccc6768c7ec641606132a89bcedfaf3453c7240a994003e127f40f218d66f054ebcfcd1267f77d130916e4824a590fdb7b2039a0e5548a2e6ef231e35db6aafbb4a25c8d3d642ec4251a7176674adbc39be6d2f670b5569c6cff5fa48b91e2450ab38213', '\x2e83802424c19f6b539be00521ad7dbbcb686821fb5120301a2034ea6fb1d535c80eb9c8acd1f99ac2f5518c4bd4552814be64c13331e6', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (8, 1, 'operator', '6bd9893b15e141009ab0067aadef0104', '\x937c6535a39acc6a8792d6530d28d5fd47e2ccb258cd70766ffb02789728b1fda8', '\xd4e037bb7c02b20ff7280be8bca30e34292d31560de9e5b3ebaa59296b4d294a33cc655f315d3447b558d92f17d410d14df1636635e04500b88b8afe73cc4caa04bebf1ff632d6f25c72806da597aaeba2bcad70745b307ec78563116b5d2fc2cb5aa2d20aeeca551f', '\xe56e4032099e9c85de8bca1880f9f20e9d5bb8862611a234f7699009864b42e6fa98c2625bbe384193191f', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (9, 1, 'operator', NULL, '\x992b08c1b54b24c15c4aba87bbb3a660e780b4e9f47b946b8625d7ca72db045768', '\x90e65eb12e023b9d88202592490f5c7c275726ed40b3ec2557d28276354fc8238982ec545cb3274e08d8a5ec4946d73408bf', '\x033433d51a3351fb37145e5c80254bd7500b210e0e335f0b287deb76b5d649745f1b9c41ad992d082c9703', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (11, 1, 'operator', NULL, '\xf71c8b76ab00d8aec6709c9ef9deb9431689a626626cfeb8bf1ce2c4f14847b559', '\x60e407bc8a40e41da26ca396a2a1d64483ab879b9aff66ed37996c61e649c69e4ff5559dba9e84556aa2a0b1e3fab3c4f1928ed102fb935025254a785ee0d7f51bd950e9a9a9d629a7677d586a0a2ca7e0d4733b903b74b6cf3549cc24f2260365be7adca3f3c19c609d', '\xc6e6db74836c348b86e77a3bde47bf9ed6632ef59e17d6d827c0a9f4dcb142f226affcd8fe1bc737e27dd4', NULL, NULL);
INSERT INTO public.agent_runtime_writes VALUES (1, 1, '', '\x751f203d088c826f77bffff64a5f0cdfd4', '\xf61d7f29901db1165597e8a5ac3e3ced99834e0d666916de7e38fdbeb99fdd83c27ef5e0767d2998ee152ece6384e7e5d9406f4cfe41f01a4dc7fa7cf9e0d6058863252136eb76eff48c0ebfb752767b542ca5a0d23015dbe40a7306884c5f16ea4256b399361d0087b69f61d807327fe1d8fbc8c0d445204a2e6b93af3c8bb25e0ddef4afb9792ee0b916');
INSERT INTO public.agent_runtime_writes VALUES (2, 1, '', '\x751f203d088c9569e9800054361c88f6ed', '\x635b3465049dabe9057d7e529af9d31d842377e68e2d5a832b6009a956d9e20d911c794e78fd49116216b4c939d2df4fb6d5caa74b36f9ba7c0c2393c763107323a93dce8559efde73648f9782b595c27e123ac268d1397e94820546b66fd67c07d00070a1eb58ef5e53c6f76562613cf45b93c4d5f56963d6cf');
INSERT INTO public.agent_runtime_writes VALUES (3, 1, '', '\x751f203d088cc26ec48001182341dff916', '\x5f340de7f1dda40ca82b3e1d24ada9546673d5845413e164a955d5161d1e0b4552dbacd43b1b6bbe2435eb1780cec2e7172e02179ef47f139ba4d0598110ae55af939168af640a9cc7b94b3fed446e71af5f88832550e6');
INSERT INTO public.agent_runtime_writes VALUES (4, 1, '', '\x751f203d088cfc66e080021e8a67d450bc', '\x14495c62ac443768873fcc534bf368c448a0f0f0ed0b9b263a15df34e72b58a353fd2987629ecb42f47b2600bde05b7de12da1ddce01083e11c3c1e490cea9c641adef02e4ca6ec887a58de33b3b6b7ab6959f296dca42b83f35f740d3225a70f80a3e7ef29be3d742da2131e0a0e1f5fd13752f8a00741d680577b8d9f9ab690ea2df8a166f69548b13f3cfd84085174f0e627d0c290484168badc58d2d8b0e0a76f5a9a6a51b78d03a7f2d3e8fb897283f6bd508f2deb8f3353acda2a783c3bb998f1b95a60565c07806e9e4da5c7559c98353');
INSERT INTO public.agent_runtime_writes VALUES (5, 1, '', '\x751f203d088d0968268003a2b5885bbe31', '\x04564bad07a9f88c96accc6143f3150daad6ca9b345342d84f69cd58da2990c2b065f2fd48155cafd3845102449430f6cea87c99055ed2665a008cd4ce4c2b20bfe9ceb807812084d653475450e4d4c63953028c7b36f0bdbdba110b4cc78e85bd70d11ec266358f5aad62672531639bef7c45efad296be815d6f41305fd3f7a509aaaf7215cc0b1250cf98da3bf52e995ca1eacf1bddc5d3d733e8eedea42873dfb919489ab578e35b2d177dccec98d93375bd02d35ce731639d57063cf96b5d6962ce797619cba02');
INSERT INTO public.agent_runtime_writes VALUES (6, 1, '', '\x751f203d088d2e63a68004d6c7639fd26a', '\x48c87d7e7c4c720f2efc52b0e8aab077762965fdd50301b27e8449b3c9d0dff6914d73b9f26ab5ce61a931a0b452341e86ec1cf3a266b509fbe0969bdd0d85357b1ce0acfb07da5496ab08e68afa84988d02387532f2b0991ef5ad15af36eb0f4515237e4c3287ad895fb20b9187bcb3ba2794b783c6a8521a6a2dd557aea35cc517fa9cb19766ebc497d42bf74c99cbf104aa67a79fda9a86c32c16a01f4d5c199a4f');
INSERT INTO public.agent_runtime_writes VALUES (7, 1, '', '\x751f203d088db3696880063db5ac0e3d7f', '\x13ce7ae3c6d8d5c967e3bc526fb31614232e7d66172a6af52afa54ac1b7aaed6d20cf74985548bab748de87bd8110e3140cc505621c82aa52b179248b9b06844275af451024e7f6784f33d31f7058f6d25b3bf60638d78a0651d749d4d7685f1373d');
INSERT INTO public.agent_runtime_writes VALUES (8, 1, '', '\x751f203d088dba648880071f9115a2c8a9', '\xe7eaa4844debe286f2620a80b97135b5d91882a57a49266fae1eea28ee3c66d05fcf0da58882759b3ab4db34a664dc3a3b49fee2c974daf5d59d7290bdf26d6c87a92af598e24b644ea811b770ad81148f6a0735e3');
INSERT INTO public.agent_runtime_writes VALUES (9, 3, '', '\x751f203d088de561c3bfffb13ea6a9efff', '\x9ab1f25da8d7cea0100d658da258aefe768b83caafd53d3ecadabc16d7eb0d8e6315bee73d41bcb1eb35e4b4ac633f8e6039ead61bdc0f89230ecaa485d2061ed30338eeb6b8a5ad3e60ee6f954f498786a9c31808c0ca0bb849e997640013667b94ca1e567e452c6f973651123878096ed4a939efa30fcade292f9fb77ab4bb0790ed0509116f42d6e7027585');
INSERT INTO public.agent_runtime_writes VALUES (10, 3, '', '\x751f203d088de76dce8000f43c85f9247f', '\x085b54e25e4d1988557a0e3c719af738179f4854496cf73ba5be219d33d488702a4e6be37ea6e4d2cbfa07a55bdffab3cecfe9bfdd3361b8c199c7631cd94f385eb5e58e23531fbf541d61844705bbb86318dc52cbb551eeafe008be04d37528884f8b191575f583f4500ff2cd3217f238bc521bddaf0df354b1');
INSERT INTO public.agent_runtime_writes VALUES (11, 3, '', '\x751f203d088df3648e8001e73f7f2531ed', '\xd88dd246fb17e3d523e5a2fa6e62835bfda07aacb6075ce56a40003a1b0dd885ad5b37b7dd1aaa559ee5261ffceaaff3cd61ab34b147df26c19ff59669a77742ffb9db9b13c0681fdef160370b626c0ed3e2e18cb6445b');
INSERT INTO public.agent_runtime_writes VALUES (12, 3, '', '\x751f203d088e03647d80025c7cdaf789c7', '\xf779c35ffe27591fe089fddcea5f512aabbf509b2e032997065e7281bd206442f426a989535636c5f26fad0099bd3667ec3717e66178d6b80bb8337a18b10f9b6d2e1f026e12428e49b42e056bf3a072363497e7e1638a98c6c8ab27f239c38546f8b8d8a7efaa66fca377d7ad3cd22af5bd816c9d4928877ab86a6e19d6739da8c6bb2864eb8e10ac9195040cfc78cb2e3f597e6f06161fb94ea3e2f79c122d5cb125b91ea7ee83c9738abe4812a0b3cd8724a056fad94dc6a1f691e61a73ce28b65f1b51aef66d9504313670b65f67a5608f3b5569');
INSERT INTO public.agent_runtime_writes VALUES (13, 3, '', '\x751f203d088e0b6c5480035eb31fed2fe6', '\xab044bcd1ef13030f57a685fbbd38c3f76e089d72048c872ed0daca30333c041fdb8acc2ea27d8953f070ea5a18a7e98ed0d9a4531e066ed3f759b624775a3d5e0113088d0952716f0083ca73c745a99a2c2e6200696b6233865f357d24ef6a8b0759fc8aeac35e550b5590d6f678525cebcb810cce7bf01f881c3adcf52eccae9085a1291f1327c5f940d4e3b32d0426f3753e768c6a563f5f23a25ab4353169c03288dcf63bba509e54a124319a9dfd38350ece8127e85b1f4734b3f8fb934ac0abb2c5aff5fe312b855c8c448af693513708c197f9b50714896ecbea97e3dcd2f6e7c192824e1539c992a2e8a4f41352dad812bc81cf95cb5c4e8bcfeb4a06bc1ede00d5534a69e5bce01f8b3fef8c51bb4');
INSERT INTO public.agent_runtime_writes VALUES (14, 4, '', '\x751f203d088e60693ebfff1ad28509136e', '\x7cf168f9fed040ad5c7bd1a5abb77e905f5808dab7046908d6bf184c26ecd419b2595100c90b07c11a2cc948cf82a1c457858007c524d0eae0f7cb3b7dc49afc4ba64da8b86ab8be9c7678ad7d7bb1791d014d9a3028168f2315d929034f947749824a558dddc350289940def9bb01d5c0c653633d3b3fbc38657f9c3f48733eeca621c2e90f21da720af214be');
INSERT INTO public.agent_runtime_writes VALUES (15, 4, '', '\x751f203d088e646a3580000b7c4ba2d4eb', '\xe39d9d3ba3934b887ceae51be91c66583913628f56739308bd33ace403c82f767d54313068a9dc69ca81c25dc9bef1870795406edc43477e084b417a31c4c0ee2a4d84ab657c506ada951a38bf62e66a811d03357453c0fc7c3fabf3a1dfd2f5fc204c0a18b1fa7374297c14f32aa791b06803efdd1324d175b3');
INSERT INTO public.agent_runtime_writes VALUES (16, 4, '', '\x751f203d088e71643f8001df5e973fc8bb', '\x6a7f4eb10c33fe98928257d957b3937de663188ec108e2fefd1d0d95ee3d8453dca433ca81c9b47e3043e014402fbb45cc3e7b5fc1911445109a6bc7139666cb3e483ae340111866d2718bf0da3bb1e257ef85471e915b');
INSERT INTO public.agent_runtime_writes VALUES (17, 4, '', '\x751f203d088e816eb5800234d9690f8c4e', '\x5e403ee8166a72246d5865a37bebf4929097398fb73524acd31be99a2240407a8eae43c2512fbf7a70cce9f1dba7430a9b25f3cbfdee9d80e004698ca55d38f2fb3990b70cd805eb99af336cb78bbec4c49b1648bff1d0920faebe18158c0dc191195a689f8b5a1b9fafde4533ba01367e2c42890c225019107c863b5afe547c9dc6106e5ef59e489edf3d186cc25320df06547e3051a773706fc9305b556286dab60c0759f0693085a09ffbe04d0c1d60b1974f549178010bdaad924fa13c1bc35d20cef081f128d4c76357d09e1f34613901');
INSERT INTO public.agent_runtime_writes VALUES (18, 4, '', '\x751f203d088e8a62d48003c5d7854c5a24', '\x44d43c3b1fc9abbe47e37cc4fe1ae129fb291558de85f5f9ce2e119853a6c58f7bb15fc47ab806c9ef5a7038059bba261ec1ec04f9dee5071ad9ed8e7cf5c5802f9473fae80263dac08af9b0a1e16f90e3aa6ec20af9aa57362f00cc94a8aa7eb9006443dc3099e187a4b943d37ab712459b6cbb868b0541daaf919ff742e042b00d9bd9959a7bc6f81f10b698fb94d23e6bac80d8371d8645cb1d4d9584547c88ed45e9ec6f44ced2c0a4ea20766a8635ac0e7d01f8fbafd6bcc88d20484deaeca5e8f1398409ee16edf15acde365fab5daf0d6dc8b6606f07201aa0dc5a389026b48e76f8b690888b56549f4966efd96848dc00f7aa3d6300b8c283eb4c35a708233e4597a6b0fc397aa1408c5af474caeb1');
INSERT INTO public.agent_runtime_writes VALUES (19, 5, '', '\x751f203d088c826f77bffff64a5f0cdfd4', '\x36bafa1c0b96effe664ade727a4b8def8feebbb37b5ca4c33328ff194afc6abd4ec74f88c19f3df7f6751391418c279be79fcf5f41a7e91023a670842ed5c0f7dabb72a23155bc09ca2c20d349f6c0b09a44fa822bd502f18fab60e6cfafce638e95935e0c87a85d8a3c49f981a97b17677c4595926bb83641b74186dcb501d8a6a519dc1249e2b06558c9');
INSERT INTO public.agent_runtime_writes VALUES (20, 5, '', '\x751f203d088c9569e9800054361c88f6ed', '\x4e84dffd7ce534ed2a2d53c9d71cd28049d18b8be35c00b4602cfdbed8da349c36c2e13de538fe21d86f97d620f3dabaf8091b2680dff47038b0542c074f3a213f5d10a100d19c09ce3e6a8c6a1fe828d59b0a66d653ecef2c3788b16b16f44c32f59e862e078ba939347f3d6d42ac883e17626dc453c4e05724');
INSERT INTO public.agent_runtime_writes VALUES (21, 5, '', '\x751f203d088cc26ec48001182341dff916', '\xa0814548b6c809eccba14025a430dfccf6aed2e01b957d7860889c0c22bfb8b70728af6bf4665824c8bbe7a0c80554026e57ea2596f8053da516ff13be6ee931bf9a23131f0362dbd6ce7a45a915ddddf183e2f1ab0577');
INSERT INTO public.agent_runtime_writes VALUES (22, 6, '', '\x751f203d088f5e657ebfffcd623fb021bc', '\xfaf6929bef73e3a2dd433f94025c361e2b5b617aaa52805870a1a8741c773c69075fd025a8f6314dd8d6398840eb80aeb4653c70bcea2df6cdca719970e7fb09e2a331bfa0bfe7153bcd4af3a8790bc8748a2532e7909e12ee8f5f87eaa57be5835141be6632d4471407d2de1a1c86f586571eb801893ab3a095c2c5d14b0b035e9e6f72eb14355f706790');
INSERT INTO public.agent_runtime_writes VALUES (23, 6, '', '\x751f203d088f616b068000e67810e0ec9a', '\x3b0b338ac89b908d77f26d3a526df486dce8ec77d3164c5f95875b7a1a6a80234c0daf52f7866644e08edbc2d29ae5b5dcdd9b6a333fbaa3cd759d6163d3f4a26b7c3aa04c0fcc56419ede9ce5dd55d0c3707ea12f542f7dc68c64b347f471dfd3f40962dbc5a474a0da1c05e5d16772d5c70a5e9255d7992bcc');
INSERT INTO public.agent_runtime_writes VALUES (24, 6, '', '\x751f203d088f686d968001de7b30a05e9d', '\xa64e5d8fbb39548a042b4fdd0f1727a6c4c62fd24e18acf83a02d803bba431bc3f60318295a97830f7c6b202f19878b17e7fa590bbd60eb97455389096fb0f095a4483bd6b679fbcfaffcf16e603bd310b1dd1eed72369');
INSERT INTO public.agent_runtime_writes VALUES (25, 6, '', '\x751f203d088f736411800218b41e851b2e', '\xbf09a508ef90bdc00afa5c866455a1734235e005d4cd5b2c6077cbe4560a6d203bbab19276887a2dc9f8c60dfe9656bcb52afe9d31b768eb8a59673f88447935215d105d9d6a987697c689c96aeb6ddd12418407fdb8e895a6f150e89fb2b090298e6bc0e2e45137a56a191bcbc03eb969008fb05db1e51f2f8a4263e54281e53b3ce54db4b8dc964a3ef846ca331f674138a32a1cb96fbcda9f657147ceb746102e01ad895bddf7688ab5b1ec5a495d2404f9a416870706271c38b5f596c45bd90d33543f2ff280960ff2a7478b7ea26f2515d2');
INSERT INTO public.agent_runtime_writes VALUES (26, 6, '', '\x751f203d088f7a62778003e0997c952e04', '\xf4ae52837d500a53bcb364550b2ab027d3182973015fa08adf59e0f6829182320b65fa9b2205666ea73963548b8e51e10c07c991df28b8d5ee721c42b706a34b52b0bf8210d323f507c45b892a9dcc315e695e988f71352727e2b070b767b55f02c571f36872415518f37c0e7d5f0c13243a1782681d4cbebabefb0bed2f50b820319af7948170b9bf9f7fa6cf1a37bd9960c257ecc84b29c8695b4e3270b05ece8a3584a99e632363715f7a7a7feeb11ad4deed608a86b0ef4d5fad2c8d3e13e7e73af5ca207d77f6');
INSERT INTO public.agent_runtime_writes VALUES (27, 6, '', '\x751f203d088f8567a6800440b6773cf597', '\xe5cfd76236397f4a146e04c3d5c7faa2f3f3605661dbf749c978dcd10f8e3e92dd1411db078f20a950ec7083e158dd18a30efe338dc09af8268268643ad0cfd65c0ba1e9ea5b5337dbf1fc3295c4b38e598e7ddbaf5a884e0be2712b46318f29927adf967dba6450e531b557acbc47d7c4328d4190f52656c5d2e8187d71b18120c570bd6251e57789d20d7ca5848bd1d15cae6bc01b28447bed64cc5eab8a05e6241e');
INSERT INTO public.agent_runtime_writes VALUES (28, 6, '', '\x751f203d088fc268a98006bcbb4958cd6a', '\x5d60322fa29876bd330f5f9858eda162305041496f87d1b93d82555d42b43e3c03083197e7022a6b0f7d6f02aaf394d6342c7a063395241cf9f03067400dc9dbf62eb0109473cdb9a56ca3809a95b7c87c13228b3879c8b2eeebdfb51976349dca8d');
INSERT INTO public.agent_runtime_writes VALUES (29, 6, '', '\x751f203d088fc669298007f897cc4278a1', '\x89c771ff2dfb5e59ee9a4ee0b98bc97489cb592fdbcb49b53d641f9b9560e1fdcf81ab99e67715c7473872e4501155a81b2cf17c95f8397d2db8154f30a3c01a3a7c8851d764f7c99fbfd33264e0a27f22053806e3');
INSERT INTO public.agent_runtime_writes VALUES (30, 9, '', '\x751f203d08900069c8bfffabae2dfa16dd', '\x3764ae76e0d363b4c8dac785f49b4a6a7bc8740b2b7746c8f9002403fc2a83edb90b3b556fb1a8b8e9769c1228cd5ba74e054df38383664d7f4cb0098580815146c3e7183a69602fb8c7482b695d10d2d93b370595eb665e7f4e51382713859ed323');
INSERT INTO public.agent_runtime_writes VALUES (31, 9, '', '\x751f203d0890046c63800047bf7de65979', '\xef9aa07e5ad7dee82255582615823a56e1391a552fc1503e9cb5b0a573210fc832e14b4ea4b6e68c92d72815b34e1be0745b5843e07df9cdc596fb7e7cd35a3c8ca5b3881f9792336aa74095eae6eb6e55eb560460955c304279cba8121ce8558b8a4ffc90b71f8feaba3e948b2ae6bcb5e0bd37cb35cafa6f64ffe43d94c2d380c669e514956690bb2059f470');
INSERT INTO public.agent_runtime_writes VALUES (32, 9, 'inner:1fb3cf93-0746-7ee6-8d45-0a34895f6338', '\x751f203d08902d6802bfffbc46224770d4', '\xd83be51beac11ff803504ffb244da1d38ccbe86b7840c3ed8ad9fd21e380e3352eb1718f817bc16b6f28297ddd4caac6b92a0705ccba69d29906cadc59c2132d0f0bebeea7f0d3dbda119ea077dbe2462a0273100cec5036014930ab17a9d19a7ab09eb9878df5e96cc8b49fad64e4834c001962b81460079f733e0fa61042857665ab9a6635f1eca904d129c8a477ce50fa7c');
INSERT INTO public.agent_runtime_writes VALUES (33, 9, 'inner:1fb3cf93-0746-7ee6-8d45-0a34895f6338', '\x751f203d0890406fff8000cb5fcc0d1888', '\x577e4af424dc5686e27900ceaaaa37de5165e1a5605b7428d81aa09e34bad5118884d54f4b4e896e6907b6c43695640a94ecd8cb7af19a184285c0adf3d57597c9544a2839555895e132cbed617fc7d70a4fae12c91686eee3e32305e926774b9ef378cc54325164f2ca864ab9216991f2902bbe977d95ba8b5a0f36586ad98052d28a4f620c83e4c85d32ef32cf8a130d7873d23dfa12cc039a2bfa4ed74401b92a6598cd0da80e90');
INSERT INTO public.agent_runtime_writes VALUES (34, 9, '', '\x751f203d0890246c8e8001e784d7b41198', '\x8a971a5d254cb7c263cc8f72f5c3774b6d1b6f5be5ff6e7bf71ea17488a2c5fb3e6e5756cc6e49e8ac0487cd87c6b7fed01555bbaa0c742df52ac9e85ac0a674a0f782cbb64af6ab0e34be96404440a86d7e2623ccdc7e5de76d7b1ef9b084e045db98948b4a61314bbcccfd4715da6df92e6e0362b1f958cb484e3d351cbbb1724ae90184c8c2ecce847f3fde5130bfb1df364a9ef0296daf4ee82852917116c420430bdce6');
INSERT INTO public.agent_runtime_writes VALUES (35, 11, '', '\x751f203d08907b6e12bfffb1cbeac422ac', '\xa05122273d49714109b5bf1adf4cd20230210aa1497bf08f5b49ada3050436325ee19a9faa9b1cdac5f06ca955ac2b92ac58dfd72b7caf2490b7708984420ee4abd8e63ac5e698d57c4cd27d518320cc68a21a43945eb8b95212009f2fb8b5605bece7245b2bb2917e98e33a49383a0fb3d5f7a3af70ccedce2d04d0d52636a61bec62973fa30db02902aba0e2');
INSERT INTO public.agent_runtime_writes VALUES (36, 11, '', '\x751f203d08908061e780000d60e2468415', '\x5cbc270f90c3cb23f0cb68217c20762a5c2482e0c3e1f6c6cab9ef1a081226bfb688933c599d90eea8e1963b0f736dc682739be15a7d03c5964112b6cf7128b47efece4146f23a3d5d5e736b1049bef630171d9947a5d5e8670874c878d412139e64764f0589f1c488c349f67744e688d7bb16017217f4217006');
INSERT INTO public.agent_runtime_writes VALUES (37, 11, '', '\x751f203d0890896592800133723f24f2ca', '\xa9f0df6c451f3054d1d8f826530b923149a1dafb34c1f59307e54c3aee0dcdad462af172af5f6f81ee65fde4d0b78947c5c8bee9c3d118136358ca2b1b79f91ad9a581e7287a21f4df0392b976c363391999a36cf333ab');
INSERT INTO public.agent_runtime_writes VALUES (38, 11, '', '\x751f203d08909963e78002a42fc1e7dafb', '\x4cef7bf35f218ca544e7587d67f0faae955e4e4f259776df640c588cfe1a31483bfc664e2604b2b9f1fdce2eb646ee05007e8586ba0b8404c252ca55a8e2aefbb63c96c0daec94d75c0ba9a4fb6a548db80fe94b93d5316cf3b7a460cb677668d14c0ae9edfbbe1400c69f62fcb3e66eff3a8465d4614413be313a6a937f0cf84a5e29565ff7709b70b7f9fc98aed9c9223bff23b0d1753e449144c9b40c7964c1b9c43d5b04346c4fb19c6bb7ac5c2703054e1a3d3aff8599c5c5d1086e44bddfc2899ef4895d26a3cd3d0a4acee667ee4b79b2');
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
