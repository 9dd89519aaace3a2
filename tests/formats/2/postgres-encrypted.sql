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
INSERT INTO public.agent_runtime_audit VALUES (1, '\x78eb36169a82e2431a88c168274b8dc319', 1798715298.283895, 'start', 'completed', NULL, '\x7f138287f9dcaa0438f90651c3fcd7a46c6862ac87603016d15923c5ba6d6dbec7b2664e21f2f834b8a3b2c70cd329d9332fa346b09f4f974c832187bf4e70946a363cc51625bb9c4b577ff466');
INSERT INTO public.agent_runtime_audit VALUES (2, '\x781287b4be306f4511b747a4a99754a21b', 1798715298.37238, 'start', 'completed', NULL, '\x7072de7580a7b8bbcef0dfede4efd07c7b32ff02d5fe869f8d4b65fc74533c9a23555b98bc5859ac241da101e3bc1b7b156264d8b20b71b48a51f9e8937f3611551378956e37ceba8864c24044');
INSERT INTO public.agent_runtime_audit VALUES (3, '\x788381ebabee044d9badc49d6505c4bf36', 1798715298.416414, 'start', 'waiting', NULL, '\xc4df1b11c75840d857613381d1ea30ff516d6dc77095908fe6193028773af14ae058daccbd147dfdbefac24b08975b990a8b9c27714998de813bdaeb22e10c275af5409816c2617b63c4');
INSERT INTO public.agent_runtime_audit VALUES (4, '\x785f097c0af745492889109c1b84414f45', 1798715298.456553, 'start', 'decided', NULL, '\x251fafcd41a2f5e9c57f6ff2d7f66bbfbd207b60c26915a073ea43942109bbdb5069299fbd55477650326cd0e452b51d3cdfc501ae1081a2e00a518a1629ed26e108fd4bc50d2f60341782212a');
INSERT INTO public.agent_runtime_audit VALUES (5, '\x78da5eccb3c87f49a199ed06673d4c12b1', 1798715298.491013, 'edit', 'decided', NULL, '\x207b7e49d1038517ee4c281795458b9b40343f34ddb4884cc488ab6c35c623468b7163154f9e0a30431b9c5e930289346fcbcba61c2dc6e85dce2f5c4810d505d2c1e19c6b54524df56903f2b44ccfedd33eb32f19b18cdfc9ea39b2490cefa00ccd56d851fa9839f94fbf7a29c6c54377cba3241746f39b3bc546085038ae69c93b7c98d346');
INSERT INTO public.agent_runtime_audit VALUES (6, '\x78e668e5609a884e3ea1e41ebc29845779', 1798715298.491386, 'decision', 'decided', NULL, '\xed5267fc738bc2853734725451ffff892ad2304cc35038579ceee171130d2296dc10b4bdea40a6e660b9ea52087405b49256294c3b3bd9b3b5dc4f1f864ffd5887585f76c63e3be8efd6cfdf5ced4e598bc70edef240caf10e54bc25af7f3c114a1d382104907b3295f1781a30972b5a881170db41f00dd64e81e122252575f22ebed4b987097ba34253064f7cdc2a238b4c');
INSERT INTO public.agent_runtime_audit VALUES (7, '\x78acdc9af5649e47a4ac1d14ab90f3a1e7', 1798715298.526101, 'fork', 'forked', NULL, '\x512160151a07d84ecde586829f58501282d3acf81e11e871e1b4169c623933e823e6c87972cc19ea86564c16309d8f74dcaa8d8c812b1c0168ec4abaa7649feb674417249b78');
INSERT INTO public.agent_runtime_audit VALUES (8, '\x7888448731731341aba93b4e714ed82316', 1798715298.541881, 'start', 'replayed', NULL, '\xba9131d70d480480a644bde9108c8d39722e6b590de030ca19b280972380744168d8d52263c8a0c6e9d0392d75a9bf703f2160a822843fbd3a2f0e5d70c6e2f85933561c59291186f84b163f77');
INSERT INTO public.agent_runtime_audit VALUES (9, '\x7815e5d8aa75a143759c1802e0708c3aa1', 1798715298.574288, 'start', 'replayed', NULL, '\x8680b6efe2426945030864688a8299b5fe70896e18eb50ed808b10d1d18853603b44e21d12feaa662f5abcf12e8446bc690064bbd5cb2507398e105d91ab29251662a9a0af3cb1f86427dfea80');
INSERT INTO public.agent_runtime_audit VALUES (10, '\x7867319f21edf04f5b81d5dbf26b344451', 1798715298.60177, 'start', 'queued', NULL, '\x60a7209f751ca599540f5ae30672998310a5974a65f4248eea19741e86eabff9c569d7c243c957a363011583dbac89de7be0956d7ac6afa8f38690c2826772be8914037810311ff90d5061bb11');
INSERT INTO public.agent_runtime_audit VALUES (11, '\x7809433038eb5f4d2db7d560041116b253', 1798715298.609601, 'start', 'workflow', NULL, '\xb9d448a258c0f0ddc89df0af090bbc0dd6887f1792eb68dd5dbcfa9d5cc37327fa581b87097ae4ee21fd3de314551999f4266a83b2001f2bcc9a465d0655bbda70ffc4b1a64f5bb0ff1b7807aaab78fa');
INSERT INTO public.agent_runtime_audit VALUES (12, '\x780d79094e128e48b6b4fb7c31439a9d8d', 1798715298.648341, 'start', 'crashed', NULL, '\x2126a8156725f4e2917f6c37b751b1aab08cfde5c155161f92dae658cf2fee9bce0ea2a7cc4cd7428d6b26745801bfe9e939d93c61954c9bf0a1133503527c7381864f7dd75120257fc9246096');
INSERT INTO public.agent_runtime_calls VALUES (2, 1, '\x8185b5ee13e50103', '\xeadae92c459cf46c88d407c3259c9df5d1b408afaeec81eb97063f61cd118bb89e', 1, 1, 'read', 'completed', 1, 1798715298.3207915, 1798715298.3288014, '\xe00969c7c6449603571d850d21dbca04c633d3420140fca9661853041b3ea2d14a35286b6c9f667ae643950e080973d6ce3524d729c79f4ad31c77a69d83e06359b8de14e898ef85ffcb34d8987bd99aaf36521d5ac451a11cc76cb4cc0a87d1938f50df', '\x46beae15d58a17f693b44251ba1005b96de9168b5c060f7e6dca38de4e3fb20b1f23d2aed1af7f29b89116d87dba7f505c97fa5602fc26318e2a3eb7cb1bb8c51a99737a', NULL);
INSERT INTO public.agent_runtime_calls VALUES (27, 11, '\x6863385ded496bcc', '\x4bbf29f05e47968f7735b19fad0b46e2af14519a8eedac232ecdc66aaba7a45556', 1, 1, 'read', 'completed', 1, 1798715298.6580803, 1798715298.659467, '\x151e2417244ef7ca1c515a31a1ee84f3531c1fd17932fbe45a316a0782027c39495cbacda58da9fa97c824d5467ebfb1a521027cf531ceb64d646de78d7b9e88993863e87850cf3a7d5cb5930e9f89698f6abb4d3a89488d1c9c982af457ecd7062a70e3', '\x9b695c60f55ce4f012c18cd42f6ab66ec276192bd7c362d91b4fcedeb404ef7a1af9763650057be46753b9bf23bf01e0a913525d9bfcf5d1c28a4b778a11bf33dd0b0d1c', NULL);
INSERT INTO public.agent_runtime_calls VALUES (4, 1, '\x85703ef02e473b4a', '\x4b9313c429424d9877fca5d29dce9d1eb7acfacc6bb069aaf83cd4a525b2a9ba20', 1, 3, 'pay', 'completed', 1, 1798715298.3446186, 1798715298.3513494, '\xeef2a3be4836775aa1855153776c8208d20d906349b9d2f11a19f6128a7e6d034e215d2bf571945939fd479627567967709eb676817b3f1ae4f1f0713e6167c3a111a7935bbce7ab1fdeb340a1631337905c844e166aa1c0a771ad3276a1075507642df64d75e958447ec4ed46d3b0c50b2f', '\x4920ebb0ae024bbbf7a739fe25a2b1af718b6ec5077ad2379d70d614e354e8161d971641ec7004dd6886a99b2e5ba7077d192bdde2eedbb287fb360f9b0b0e0d24dad78a24556e78e67c2b1ec5e09c4315221894a0c852da720467db267832fe836ae76abb83c7903c43c37b25ee808c292de52ed9c947ff252e0f8636e568f19391e32791', '\xe5865db813cc65af60cc8d52ce20eef6c89686f9796ebeda5ee3d9e3f58097aaca7a9704cdea982fd5807f3cf41c63f66daf77701da48911d812');
INSERT INTO public.agent_runtime_calls VALUES (1, 1, '\xe318b0c9d3667760', '\xd1c9805654b1d986b215964c8f3f168d5bf33767', 0, -1, '', 'app', 0, NULL, NULL, '\x2a0a900a134f2a3480fc27fa0b50ba992bdf5533e63d565915dd5c1cf75923e9f93eb9d3c0e8b5d5e32603695baefdf36bc2d74152465376731ac8b584ed94658b68a79b7862880ddd7022bca831afc3cf488b40a9cc3f5c070ded85d09847', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (7, 3, '\xe318b0c9d3667760', '\xd1c9805654b1d986b215964c8f3f168d5bf33767', 0, -1, '', 'app', 0, NULL, NULL, '\x034eecba2b8f1d212a756eb9e0165144af22e885b1d6e088468ec6eb55fdf0355723d50a09b1d34eff473c0604a564a55208442a6ddf97bf25f8832fa22f3a6d303d7c817b894322d494aebc2158d8f9be92ca6744968f74b24dfabb67538e', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (8, 3, '\x2f5d6fe4525f1aad', '\xa4500451e6338f873512d23a6ec6ad8b29ca9df2d088441da2e7d182aaa7aa12fd', 1, 1, 'read', 'completed', 1, 1798715298.4264965, 1798715298.4278457, '\x044711c7c29a0b1f9dc064767b0f4ca2bb6b18456ccf34b410726ce082553897a81eeb7ad8b0a9e48f6329e1a36a396c8fe1c1c6dba902a3c6faf87f5717ee20ef318db03b7bd98826e3a899f1f2c133817259487564c0c39e631db0d7b548ea0e7c9062', '\x8ca359e690d894a791f457027f434bfe50f73e9ad10716ebf73fbba4bdb73ed99786dd62c73380c52dbf4febbfcc3467ce5881c41ddd8f830bf6e3d077d65685cb347502', NULL);
INSERT INTO public.agent_runtime_calls VALUES (10, 3, '\xbb196faef4a8ef10', '\xe94fc9deed929344fe1850edd5a36fb9dcf90eddcdfa7bd8ec9dbfdda03c2b3cf0', 1, 3, 'pay', 'waiting', 0, NULL, NULL, '\xe176f8cc7314fe8a45fcdcdd518162b4dfb82fc0b40b0bbd12a3039ac62190bd0ffc2120c0651eadfd9bccb0c75deaba50172464d7cdbbaa411d405cbe4b6154a51429176ef1eb543cf27ff9ca1f09101d2e9278d6e9a24fb9d415527780e0014a008f36c8c3cd8930c47fc35ea90fca347bd326', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (11, 4, '\xe318b0c9d3667760', '\xd1c9805654b1d986b215964c8f3f168d5bf33767', 0, -1, '', 'app', 0, NULL, NULL, '\x1ae55f06be30eeffe864cbc24c3823997c2fe368fd4cb69094bb213a2ddf62ebc8c0d6c1cc97eacb1dd1c61c2a9b757632d83688792427589f9a357d7baa67c8b7c0793a378bc0d66490050608d68cb58cfe34ee3e4ad94ef164c87725386d', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (12, 4, '\x8857c1c7d84adfd6', '\xf700e0d663f266110b1d1191eff924389d9529863d74094bf0689c6386890cace2', 1, 1, 'read', 'completed', 1, 1798715298.4662971, 1798715298.4676197, '\x6726b0ad1be8cf73d5eee6988356487cb905df654a40e73d510dcc589d675512bb34f3d509b95a4088267f013aba16ee66fc6c7e6b191164a8a1248e1e80e17bd3a2808ebd48f760ae7dedc1af6129678eb93ab240ddbed37b4168adc57b04535d7b8401', '\xf23fb8c477d8f855ac4b345f2b1ed4fdfddb7f04fd64edca3233220145136fa056d33fb64e31c8cc63f7b82c65574888b62d7193a17371bcfa5379f56b7619266c3a3fa9', NULL);
INSERT INTO public.agent_runtime_calls VALUES (14, 4, '\xb3549e63faeefdd8', '\x06605a2134e5c5a93a48dd7b6723c1daaacda1d18794fd64385547cc398b2c0986', 1, 3, 'pay', 'waiting', 0, NULL, NULL, '\xeee0d6e491791236db144d573dbf2ab62d40faae28c051f3b56ec89c7f8b6df3e658d9a1177a7b14a3d43870f58024660fed41d612366f1fd3e3f8fed4196fc40f7591825ecdd703a677835b07e4192d2a7f1a89290bc8169b7ebe2034e8b6ea610d3a829010799773dc3e2e9d94075bd63d3aa9', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (15, 5, '\xe318b0c9d3667760', '\xd1c9805654b1d986b215964c8f3f168d5bf33767', 0, -1, '', 'app', 0, NULL, NULL, '\x5c5111eff76e61ec74deb59aa42b2fcaaf92ead7626138afa05ee22a11efa2506076da248d177be7bff85d6c214e9afa1be65580261bc4ce1cb57894f5b6e5d967ceaab7755234c18096d4ad4cf68bd9bc710f0ecfd31d599d47e2ee79ef5c', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (16, 5, '\x8185b5ee13e50103', '\xeadae92c459cf46c88d407c3259c9df5d1b408afaeec81eb97063f61cd118bb89e', 1, 1, 'read', 'completed', 1, 1798715298.3207915, 1798715298.3288014, '\x764ba607da0e003ec5b3d0ef42b6131de0225bc3ea902d14b81368f416cd42e65233c839d3ea8f0b83298d00087093319038cf352b60c9aea233bfa0fbda9afec8e5ebfcdd959546889e2fdc9f5fbd66a2f3cbb255e99071e3e7c462e383df94014a0630', '\xbb29911d8798023f80c8f88d4ea04805b6bb4748d92fc01922b8926479a70fe35410df1137da3249ddf71963f3b06de22e8f8c9842d3fb849a57d0678109cc7490060d3d', NULL);
INSERT INTO public.agent_runtime_calls VALUES (18, 6, '\x273c83692f3f6f5c', '\x031f5a09217cddcee94d58dd7af99bfae04caefc6446caf054284669a9ecb83a5f', 1, 1, 'read', 'completed', 1, 1798715298.5544524, 1798715298.5544524, '\x93b888b0f82d90dcb2ad31c00d296886c171f4734d6806213842db1056557455a23dc55c9da78955134515efb0cab6d4f61779935858f744bec386b7de1c50dfbc6dc49f54901c873f58a46164b616a12b38d97b33741df86a8f2f30009957ff06c8d805', '\x2c3267a680eab31fb13259df31e9033287406030525eb5c8c290324a40522b7561a535c9ee0f16cc3d76d23889889eab998cd286660c7b69525e847138b81a62edcf3a77', NULL);
INSERT INTO public.agent_runtime_calls VALUES (19, 6, '\x55f1cef56ab6ccfc', '\x563483d1fce4a4e69c483ff2c4f9e0805da968bc05cadaa0bf6608e7c899f01ca7', 1, 3, 'pay', 'completed', 1, 1798715298.5621622, 1798715298.5621622, '\x9505a97e7f184aca1e0fbb157a3c68575c09a020150aa1d55db229dcd2b81ef3cf14bc3d025b470b3297b554896dea55801421475faccdfca648798e25c4df85f522e2073b8de69671ce669c9ca059c2a5ab138b6bb8c6f9191f7e7926209b3d89d0d72daba6f04807c2884622a44aace891', '\xe2dbd72ecb1fa21d15fd58606b5c74e067a07ec80e8617bf3184c91a88e32f8d6a0a33c923df6fa4eac9f52c3309b4d0bd736b553cfd99b318e0054a49b19b56bf61b30812eef1e678c1087f510ff21b121d2e0270ab658d61ff38b72328725f5dea8f3f1a484c5b463a28d306e65cdd3db0c6043eb843f0f4634f4946b79cfa91dfd4348b', NULL);
INSERT INTO public.agent_runtime_calls VALUES (17, 6, '\xe318b0c9d3667760', '\xd1c9805654b1d986b215964c8f3f168d5bf33767', 0, -1, '', 'app', 0, NULL, NULL, '\x2cb5670f017039e6cf7bba924eca6da2fec1395d4dbea1e85a292b433e1f18aa33ce1edec34235a81efc605232fcf5469c911ba2260dd41ae8f91819e768c51d97d0ffdaf1443331e1ef25bd1cbbdd30e59b7018b08ead76957530b32aff2e', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (21, 8, '\xe318b0c9d3667760', '\xd1c9805654b1d986b215964c8f3f168d5bf33767', 0, -1, '', 'app', 0, NULL, NULL, '\x9090b1001beddbdab31683471c2c5b18b99065b5d1c0078bac3b340e9b07f5292041867d4c9b52faeaf96ba0fcb6af58558638f63dc8a2626265bbdc17940bbba36268b6b1b74664b98c69dc3268deb5cb2126e03cb6cf764e130c5ae1f80f', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (22, 9, '\xe318b0c9d3667760', '\xd1c9805654b1d986b215964c8f3f168d5bf33767', 0, -1, '', 'app', 0, NULL, NULL, '\x0bb2eac80edf1ddcf6f3624741bafc012c70a48a9ac0dc2faa133c0cdf84ffae047cd2abc98558a69635e8edc2749f2f7c24bc85e00a05f713794b318992fed147352e594e7e2999089e7fa58dd422021797af07c3eab67004881d6f9fb7561fd4b0eb', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (23, 9, '\xf562b8b803fda2b9', '\x71d500846329c152398b91aff1018412cc2dbbf6ce353ff5515836ca86358386aa', 1, 0, 'pay', 'completed', 1, 1798715298.6188388, 1798715298.6221824, '\xa0d0a67f5f898dae7d014ea497babea1fa8b97d887ee0dec6544eb38ebacf50fd96a6c6a1f535b142719a40a1d0e92e7f8827281e607853572c9fb4cfbd68f054bfb0f8e1895889b8fd6a325d1d5343cc384df697fb37b9e3e968f7471099075a44f1e', '\x7ef7a677678c4111d6d5b978d703e0b3c4f86439060678fa0c4dc6dbe34dfa30d509715e4c9f45b4b9122ef286b52eb94b8f79c1aff4870eaf79387d8a1c8cf027181095cbf0bc88b057f8b9d532eaaea118bcc182e64b9fe49f0b3787fd52d7ddad74f060725ecb62873284d1e91ca868158b80b05becb799f4423bd729f3abe53d870b82', '\x4f1ea219270b5aa818be2d89ce5a0faebbeb317ac98b8aa160dae7effe44b361486536befd9de5689f4eb0732e8baaa983025867ec2d29a77c31');
INSERT INTO public.agent_runtime_calls VALUES (25, 9, '\x0ff7d612f31ae460', '\x7b7a0d762bde490a7b77b5aebde23fed183ff55cb26922c0f7', 1, 1, '', 'branch', 0, NULL, NULL, '\xe1a4d459b78ab6ac1443f34eea210970d94bbbe6f030b005630410e6517afbf32b6274702feff6d6f527fb0296e8bf5f803724b110e489156364b16af6564d24988733492565c4087288c6627b6e5a49f8b0f78f71fe364ccde028eb9cb99b7781279df82d4c', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (26, 11, '\xe318b0c9d3667760', '\xd1c9805654b1d986b215964c8f3f168d5bf33767', 0, -1, '', 'app', 0, NULL, NULL, '\xa723e9db17dcb2637194469e25783052b32465385a029fc5d19a2acfcb96e59cf880da7db0c5e709a9bd3ebbd379fa18feaf63f16d7670f19964cb7a22ce8dbc61f4cd7cdece1c325f0a543ce94b355c325b82351dc60656c9ab4c9f7b572f', NULL, NULL);
INSERT INTO public.agent_runtime_calls VALUES (29, 11, '\xe01b39a02a261e52', '\x94e50566265d3b40ca143e5e94a68532137c0f01dc0e2d937dea338db3c07b969d', 1, 3, 'pay', 'running', 1, 1798715298.667414, NULL, '\x812d2206fc9fba987fe4b69e42c0c3b9967a3bae2d48cbcc59a7bdf2c4864391f56c2889acdc9273da59bec872e0e1d10455127b7840634e6feb6b52c75f3ea6cc744a2a2381e821629466bb6409ce26e598a4dd7a6fa9638dcc38efbdecd0ad7ed186df025f14d7a777a877bbfd42d125426ccc26a00bd1a7d4fc04df59144acf1d8f3999', NULL, '\x4bb8dd6e5b62e49e74cab335626928ab1610f9eb88da872f9fc714fa3e52e633a10a76d9606787cfaa771f3f27d7a12ec24f6430d7a0acf0');
INSERT INTO public.agent_runtime_checkpoints VALUES (1, 1, '', '\x751f2050a7b92c6be6bfffc8b864987993', NULL, 1, '\x7c8108cdbe74ed01952daa3271312fb1b39411e37014adaf5700fb609dc97958182dfe7d4956c13ef6ec90a6ecb14c282aaac7e60c555e2ffd2d157078b9182d1e5aa969b93b858de328eea7c77fcd36b8ca128a8eb29b4426c07cdfa104046ce06d19090d7b38bae34217a1d2f66ea8dfd8dc66a9e0103303b53faa79d8c252dd31edf86c5dc47169736fdc39a969661861034248c1870782e0723108ffdcb7c87a0cf9036cbe890cf0d74042c176e279');
INSERT INTO public.agent_runtime_checkpoints VALUES (2, 1, '', '\x751f2050a7b93c6f7980007d10931b8759', '\x751f2050a7b92c6be6bfffc8b864987993', 1, '\x87323ccb27a00d1ee1f32b31b67bde6b2e25b0cbf5f4459d1189ea91c6d18956457a027903e77efed1b024772af29e023f9d5bbd82e0094c1b63fce9615f22df2261248c68c0c89cc4883fde9f77b467ec088c73039ed75677462c71a7680670ad12f43d641cd30bff59dc69a1c9627dded13938a11513e24c8c87e615470fff1926bda55d87de6efcd1b3');
INSERT INTO public.agent_runtime_checkpoints VALUES (3, 1, '', '\x751f2050a7b962691a8001fde369fad5ce', '\x751f2050a7b93c6f7980007d10931b8759', 1, '\x7b09c145508042845333c29c72b2bc5ba501f476bcefa79de3793219f7c994005fc5f6ef9657f5d5d1025cf124a1cbd5a5756583370bf0e5f0900f4d2526eabf6c80b0aade20afbb5892ab9a1bd3c5612e822677737bce91e07949d5dd0d04d21291a841f79dcbf3d312ed3954ceee33eb71b04c889730ac87d01366892443a7390379aaf385004efe29086a26ca17f2427fa18a1035e14dcdc14e8f9e0412736a628c12cf');
INSERT INTO public.agent_runtime_checkpoints VALUES (4, 1, '', '\x751f2050a7b9946efb8002b5d3b7b21d94', '\x751f2050a7b962691a8001fde369fad5ce', 1, '\xe2addd233fade70c257ae54c5d808aa973303dbe7b70708229ac54c40022a39c5ab6ad6bcda95098300d39463523333a44dce1b20b740adb591f0585b941d8382121ad3e1fd41f950152675e74de8e1b2f935ca6a8ec115569cf18dcf6fffcd66158805acc56b0e41a8f5d424d4ff00ab6dfd2e6f62863c8d6570e7114aca77921ed');
INSERT INTO public.agent_runtime_checkpoints VALUES (5, 1, '', '\x751f2050a7b99f6b488003cee1309334f6', '\x751f2050a7b9946efb8002b5d3b7b21d94', 1, '\xd27df4cac8478d9fbd572ca8dd73b0f1b975e4c1913f30e33368a3aaa213a42d7818f3a869ff595738a4ed452621f77e4d91f465040f400265758ba1a6fc574f9db6c71a13903dd6484195bdcd1e1c2915df90774b4bedddf8280c6e920857d3f2a5d588e5bff59f0a078b4f0b4cd1416fd0ae1de921a214a4fe7de9088e895a6219c2b45be188a1af854f7d9dc0abae1d0a1fe72f29763f795286eb8fc8821bcabeb540005cad44c0dcad6e99e29d8239a507d3e4b968b8da7d514f');
INSERT INTO public.agent_runtime_checkpoints VALUES (6, 1, '', '\x751f2050a7b9be6cf58004837ee2250557', '\x751f2050a7b99f6b488003cee1309334f6', 1, '\x181776ff1a0dda25897af684f03322464c05077706c64a21ad4606f7d1b33c2eec5197bb57f76fda84b98127a8e9901ac6e225304e90ba16fa8e93161e8b23b4ffbbe0bc25b6923c10139b5edb7236e6cb9733625a668bba92aeb8773b6085f2f01863650521ced9f7092f23e0eade66cab3a1a52ebc20f47ca5db095875f3d64b');
INSERT INTO public.agent_runtime_checkpoints VALUES (7, 1, '', '\x751f2050a7b9c8699480050befae599705', '\x751f2050a7b9be6cf58004837ee2250557', 1, '\x7fee0df00761f21de7b25d59699a1706810d83c15184a1b191c7118fe3035b365647866a826f03c1a263cebe7f0a0032e9767d386da10443118fc390c86b87b14392b3c1df2852524986961c3c3599c2f36ace0491e0c3041d191a3958cda7b85abc45ba0a30644ce2e983476a61924b586ac2727e9c9a50932655ae8e0940ed828f505d32070c35');
INSERT INTO public.agent_runtime_checkpoints VALUES (8, 1, '', '\x751f2050a7ba3262908006263cdc1aa00a', '\x751f2050a7b9c8699480050befae599705', 2, '\xca7e3522b3eaa3c76f48f226e0c0d67b4861ed0f54234eee2f7c46f14fca7d2045ebff7cac8bc8ed2a4045092f22e92196f74d1e50724573d89396cfc30c2778a06c8bb35de5f09e07abb46e8e638f3d70d811dcaff33a8d1eb954d3d04e93eb9ec770357a053829b1f413bb0e1825eef4b8f9d90f09236d9de6ed1984409c8c5bf881afd8a3e0aed460e54a0292ef6698acce85fa0e89e76dc9c14341fab566426a02bed8c761188afc936bffe673f0e2d1db1ec266c6ea0fa11bd67364c2f167140f2acd24e9013f3b0bef4f644291795ce58c509572874b5ecc');
INSERT INTO public.agent_runtime_checkpoints VALUES (9, 1, '', '\x751f2050a7ba376ccc80074ee9bbe839b2', '\x751f2050a7ba3262908006263cdc1aa00a', 2, '\x415d6a1a4d7e621ad3431b0c63ed4ce4bd8845cdde77e5f9d5fb15f5db7a99f371fffc504b580f97b5b2322061b34bbec2c64229384b631a6ee955ea044bc73a546bab771e974e5e3777b901ef01d908406a0a9c0c85e594464d40b9fe968c49215fd76f6897d578d794d5f5921b60f68fe5076890f501b947608d9b59827462831721c72506c4');
INSERT INTO public.agent_runtime_checkpoints VALUES (10, 1, '', '\x751f2050a7ba42613880087d5514d0d3db', '\x751f2050a7ba376ccc80074ee9bbe839b2', 2, '\xf5c2dce92e97df00f3e91e79a509071795822c866857b7aad91f41b08718f19f04688e7f0d05e32bd39d80fa09dd17681d4ac284239536265f541ab8935ea5628200209030583b64f593eb47516bb1749559f13fd220c6dce94937d59873bd7b581d352cccecb7c5fa927497279d26aa57658c6ad6c2c2eba75fee408cad16626b3d4b9c8a8ef398e3d2e631a12f');
INSERT INTO public.agent_runtime_checkpoints VALUES (11, 3, '', '\x751f2050a7ba5e6276bfff73e08b202411', NULL, 1, '\xff037589a2d8de34a267200363498d640fd1a83770925adcbfd3fccde167178e0a1feced27caa2e02e9fcf11ccf38536fcefe3349160760c9f79c8cb8bfcac429a701c3b1bd6cb19324256b3c71e104e7c311a07dd9d1ace35ef381a4452a4a20c7466f52b13c44774dbab22737dd594bae9811329f01bffada981eeb1fd7826da5aa91aa0f3e4ca651dbc49d8be4b4507c8b00499bd1c62e9c8fb108ca142bb0e738e08c9432adc784e9c63b1d8efe309c5');
INSERT INTO public.agent_runtime_checkpoints VALUES (12, 3, '', '\x751f2050a7ba61617580001ce8f2a66156', '\x751f2050a7ba5e6276bfff73e08b202411', 1, '\xe1c16d1ca82f208f9aeb7aa6023a191f3d1dafb887831a7bfb76b4deb8f57f6a9f6bbda94f0938e6fa6c37f51166508d4901330dfbb4d9c4a0520a360b3ab9336a89fb1c565a26cf0900fca79daae82e170e6cad8a5a662cd7c3d1a27f5a486327efb83f0cc3dab38809dd8c2f5cd8ee548854e99946e466f1d2a933398c2cfee0c53d7d4373cf6aa5aa');
INSERT INTO public.agent_runtime_checkpoints VALUES (13, 3, '', '\x751f2050a7ba696f2f800143f77b7a0d77', '\x751f2050a7ba61617580001ce8f2a66156', 1, '\x444cee413ef70db796228a4e58714faca29c807956de731fdc0adbb9a89f75602936356d607bd30e413ade42b507ef1918c62b94b12a00f20b1bb7753453261fac2666524c927a4f56bbe75006fbe451af30b5395a1702334ebb10fe7b85113776c6b286c22a3d847ddb49e65eb57bc31e2ecee6d526bd6791f5e2531f69e89233214537a190da65c9ad4fa1907893946a1858819add35b4997befb4cd444fa2b41b95ac47');
INSERT INTO public.agent_runtime_checkpoints VALUES (14, 3, '', '\x751f2050a7ba7868328002a7a019b114f9', '\x751f2050a7ba696f2f800143f77b7a0d77', 1, '\xc589db66054705217278c79b5b9175b24e3437f4464ac753d14641ca2d62453397add33a6ad5706f70152fd9941f870b231e66128224f4ef839b940956c8ca4e83ddef9fb0dc4bf458abc4c8c5ff5897442dec8c3d7df09ef5e58ac774cc7a714365d40e1f23f421b088bf12759b93babcb719db8d7e2c2792a3de26d23e0ad0d91d');
INSERT INTO public.agent_runtime_checkpoints VALUES (15, 3, '', '\x751f2050a7ba80603e800378837e60f09b', '\x751f2050a7ba7868328002a7a019b114f9', 1, '\xc5648e8ccbb293a789c138b132fdb1eff404471f5aea4dac2ce102f58cbba75ec56da4ab09043021bc4458c0b87da7ad385a5af474a6ecb19cd27435a92020f3df230bbcf1d0e599cfcf6537d7995937b2d4a086b9927ed732defef851f941451e1aaa94ad2a4000c3dd7b0c0fd204936a4547cc4a6d36638bada44e51519bfa8e641218867b6522254f4356b9df7be10f5da0930c759c0b6789f23668d1f3c0e090025a9bff0fac55ebb91764d73770e7ddd108699283629c3bd35dc2ef');
INSERT INTO public.agent_runtime_checkpoints VALUES (16, 4, '', '\x751f2050a7babf6f8dbfff583c87e3efbc', NULL, 1, '\xf16d8782d6bcf411335e7f9a7d523c85f12ebe2f70a253eb0727578a6bdf5f84ce2ad01699668d9322d839d88eb87ec58ee6399b4460fb535323580358a91fd8e41cc10a36288eb59d0dfbd9938d884d816bbc4f345593b72cf6ab960a79ce5242bd3ecc92fda9d8c2bcb0396b65dff417c7bc87c65c16a4ee58021ce6d726155db078fd98afa3c074937d233e54ceed6ae98387bfb292c5d8e5b1d62af9bca35988accc42ec82ebaff1a6b978c20e2d075c');
INSERT INTO public.agent_runtime_checkpoints VALUES (17, 4, '', '\x751f2050a7bac2681f80000e03c5e8c9be', '\x751f2050a7babf6f8dbfff583c87e3efbc', 1, '\xae608060f2ba898b426164072f43aefcfd45e4471827fa4c33dbcd24d2dee6b3bb4b89b4c9d1ea8a49c712811ef5a2ee40ea5cb61486712c3c0f3f32c944bd40fab7ea95ae6f974fe32a232764470ded12070ec714662bcb8a4f3d640546c949b7e6afb95639580e135a6ed8a93d558b3f80e12fdb47f811d1466369427a5ccf704b7e7b86f6ece8b92e');
INSERT INTO public.agent_runtime_checkpoints VALUES (18, 4, '', '\x751f2050a7bacc61438001972380d245a3', '\x751f2050a7bac2681f80000e03c5e8c9be', 1, '\xcdccc443e231cb83036365d0d10aa51be8fb9322d3e0f7e7a7c301b0ad30d901d5e3c23e4fdcc8d47e7146c01dc1cab0ae6dcf8ea1e2959970a064953b3a5a7abfac132631dc5f28ab411621db4c181bafc93b08006020d84b1c7e931a9318f8f3ded5181a84d4808a982fee4eb9b8eff2dc9cf6a8b3a87b27f9cf7ce9cd009d34da7c9f35b8f643361088fbd4cc975f60e4f75378f7b811135ba95ec52b5f5fced30ef7c9');
INSERT INTO public.agent_runtime_checkpoints VALUES (19, 4, '', '\x751f2050a7bad9671f8002874912d83b42', '\x751f2050a7bacc61438001972380d245a3', 1, '\x84fca93fc07475dc167aa26009c6a171c44410838a130590172af5daeae8f4c37b2d23b2ad8c0361a1d0021a03f16fb8bd6cbb646903126a094bb8208b43e56c7e701248dd85939e577acbec59bd5ffe0cb4211894985a83884d1eeb05f7b56aecacff5196698d05f2ae0fd27373b0657d01bb9ba723250f3870ec2fb319d98d709c');
INSERT INTO public.agent_runtime_checkpoints VALUES (20, 4, '', '\x751f2050a7bae069d18003e0fbc39f206d', '\x751f2050a7bad9671f8002874912d83b42', 1, '\xe00434f81e03c473f028989bc63a7b31e23fcc44465daad115427818271aa1e49ceb40e6865af0564f690bfef05246173ad80fb1a41d49a69f2c871cad8d4be8b5e86640fdc6436baadd7a6cda62d9d07e16536484d74f1a223d187f4ac32ce40962566e2d54b2d85aadb4416eeafd812935aa89b061c3b082df33f671541aa8a5f5defe9d6fd0069c7eb21280bfe6209ef5084047b5a668065cae95aa147bd12543a0542836003f2df21373630abbd5d27709beb522141f5a425407eb61');
INSERT INTO public.agent_runtime_checkpoints VALUES (21, 5, '', '\x751f2050a7b92c6be6bfffc8b864987993', NULL, 1, '\xa026b79758fab62217204b0b788eec605212d588e35b6c3a48ff792cd1373fba62c3e618fee94100e48cd08d2a0b3d2074d13c5a1cbb01d1805370f54a1818e3a102c68a1412d5a970a30e6e7e55776a5093cda5b4ac3938f8acd1f61ee2aabe3209008dfc621de18f0fde9ee9183114ae45cc635f4c9cbd9397330072bcf28f096681f9f0fa95dbc1c6779f6927093e5fd4747e7ac6dd3240b3622a8c9d818df2baa06244cb5d06ef9e90a6a22fe26b19');
INSERT INTO public.agent_runtime_checkpoints VALUES (22, 5, '', '\x751f2050a7b93c6f7980007d10931b8759', '\x751f2050a7b92c6be6bfffc8b864987993', 1, '\x08e95a7fd81cd3d2ea07c617c182e24c067931932a8e69303e3755478fee3aa952d28267dab4cbcffecb3cdcd6e3fb34e185577c8d3bd4856f0227eafe6393db9a340c7b57019645184533207d3c44c221364771227b07c803e7475d09b8471ada3d2ad83a71c6bf6c66ad82e800df44efc6dfc0593e5e399adacbe6492b7a0359a6e6b429fa9c722ece3c');
INSERT INTO public.agent_runtime_checkpoints VALUES (23, 5, '', '\x751f2050a7b962691a8001fde369fad5ce', '\x751f2050a7b93c6f7980007d10931b8759', 1, '\x684d4a1ee93f67c97c05607a255ac551c68025020c3138d10516f3193f1f0b4ae20fcc59d7246e4d4b21f87da52f08bcfc69cd6b8abf45526428628c147a2edf93be290f1cb7ab2c921f16b9aa964370dad21f41b60b5e8191bcc19204617f1f48ef151f7f10a71ca22961e5acf1e4fcdfd9d5e83dfd8cf6bfa796f3b627630022c9fdd8d90fc978df4f353eaa45df7db945c061f16695b3a986cb81f4a2b795a7e623510c');
INSERT INTO public.agent_runtime_checkpoints VALUES (24, 5, '', '\x751f2050a7b9946efb8002b5d3b7b21d94', '\x751f2050a7b962691a8001fde369fad5ce', 1, '\xf69996ce64288867b81663270ab7b9d83d90f4eff1537a3a048b7a22769c0d63e4de118e32968f3b205ed517e78e164d36efddc4c059ec9764420f6e2baf78b22589a6f2de10cf5d24afcc3bc549a0393294ff61d88c7a3695e2498c0ee990bd03ec21f1f049809cbd55f258fca8cfc05d7b43c1c5f697e17068c0c4aa7335393ff8');
INSERT INTO public.agent_runtime_checkpoints VALUES (25, 6, '', '\x751f2050a7bb966fddbfff3bdd09e7f9de', NULL, 1, '\x90284350d710c3973984b57a99c9af385a125db80fd8c0c95ea8175008f2f3239b64135d12d4a66775fcc7a30a994daa0c73698c1bd62be7895813c8b93d40556160e4e1a9d9a038f51f194618cde3a685fcb38060b28cf5b852ee9b9704f3e561318437c7ce554d566e949f44e8c9392c2c85188b8b1bb3abdf46d8c60b968abbc1784b2c3579790ad73f2320adc513eff20438490e0fc558154876a43941303409a2ec37d49eff753d39cc55e8492607');
INSERT INTO public.agent_runtime_checkpoints VALUES (26, 6, '', '\x751f2050a7bb9a60f78000dd2cdf4b824d', '\x751f2050a7bb966fddbfff3bdd09e7f9de', 1, '\xca5dcb41ab32502e90a6c07898e527d20f31a357f76ebef13cc1304353e1fd699168896bf6ba5a42e672f20bb9fe0491ac94d84d8c988c780e9faa26b14a0366bb68d45d72997268b307171432ffeaad191e3e4657a86251b90c76779d8fb5f6c839c2377766dc32ff842e45c2d3bbf12ed93281efce927a93d1e5147bfa0f581f1dd07734f73e512ee5');
INSERT INTO public.agent_runtime_checkpoints VALUES (27, 6, '', '\x751f2050a7bba26b4880014c388b771576', '\x751f2050a7bb9a60f78000dd2cdf4b824d', 1, '\x105f26e8108379e22e105f6d2598c2bf99eeda1f8b9a097ab9278c0265815aa8bfefdbf81b36c5b3d363be117c282dbe656fd941bb6d18352600ce206608af5f2cd62a6f1fd29a1c809eea8128a573ad4639db87ba95fc7394e7ec52c5112b08a09a9e191e0f1fa0131203428e4c8a297e5ac5cc3984bb434c0ae54f2b49561aecc87fbc79f25a30d44ecf3401669aa1bf38f64ed244f5691cd4f6f029f884689b1ec6c4a9');
INSERT INTO public.agent_runtime_checkpoints VALUES (28, 6, '', '\x751f2050a7bbad6df68002885573074cce', '\x751f2050a7bba26b4880014c388b771576', 1, '\x5f7e9920e91a7b86fcdcd68cbf3882eb4e5fbafd9b763ac769a4bb65c2d47aca10b6841314cf9d20c01197090c45fc07e80d58d992636fd5295cfabdfb3c9ed01819c276212fd46c547a381dd9d40c52930a58fe4f87908aaa0471ecfaaf874fea1da3f5b29a1c5fc28c0392cb6fcc7d59b49161547e69855bd9fb1b9e14863991a9');
INSERT INTO public.agent_runtime_checkpoints VALUES (29, 6, '', '\x751f2050a7bbb563d580038ce0e667576f', '\x751f2050a7bbad6df68002885573074cce', 1, '\x364f47a9b6e3c6296af40aabe524568a734f40ed610f0a21aacc309ebee943aa7f14699bc2cde7954c616ea2a4eafeafef1125c4251124820da96a247333fc94b7da41076cfa09c36ad3ed979fcf66c9597f3b66aa16f50dd076de50e7eb9113033c2c8fdf9fdcc4ca59220b6794c12c653d002cf43d39679ec1f832c63b4a316feb3dedcd3eddfdf2bd84561733c7dc012c59095d17aaa775b0fa264b4f7d2a4c5ff3f67621dfe41591ddce79122e5d495fe594d3db7a550e356b75');
INSERT INTO public.agent_runtime_checkpoints VALUES (30, 6, '', '\x751f2050a7bbc06954800441b512f3d0e8', '\x751f2050a7bbb563d580038ce0e667576f', 1, '\xbf3c2efcda1cbdc910fc366e6076607a915ffe1d5d5cbec6cf9a2d0183cce7d440a834cbb158c924abbdb7914960b6be748d91f5cc07fec38d931d8b2f8b1d513fb4241b65616df8780e20cd674b54a5d9039f804189d4cfe9a2120ef0f1a4643ee38b898dd13839d5a8fcf08edbd92caedc2f23dc7dfa76eef242bc8262237816');
INSERT INTO public.agent_runtime_checkpoints VALUES (31, 6, '', '\x751f2050a7bbc76ccf800597ce8ed63ffd', '\x751f2050a7bbc06954800441b512f3d0e8', 1, '\x690caff85b710bf56eb4cc3a7f2cd72a683757bcfb0416de7024af4aaef0917d9368dc42139c1775fd3db02b88f042641d800910a0f4b8a8e6be9466f2b379bca378f5b1d607e52641eb466fe75dbde8dda2398048376d45b8a2329e538b725dd52d2a30d5fe475e9a5d335d3aaf3e520039b6bcaf34335c4e99c53e6ae51ade153718960fc664c8');
INSERT INTO public.agent_runtime_checkpoints VALUES (32, 6, '', '\x751f2050a7bbfb674d8006ea97baa1656a', '\x751f2050a7bbc76ccf800597ce8ed63ffd', 2, '\x51755429c65271d96b893a1903fe79fd52625f61bebb54c725653ae60a280f8f12014ca4d0d263cd0225f847c9b6ddc57019a3581e50fba8545663f7b4036c0054bf4d94ca7dcd14b432751b35c629c59a575fe39f9bfc445fb633bdca2ca06c0dcfe2102d0d9bd16edf615280378e07172e0d11402aae906770dd73a024637175daf64c23df8e0d88eb068f379d1149fc3094b5b3cb3451efe0469726c8499e7652f11713a48f08bb945adf91c63234799c9a16139120f530152a1262a3c7f890ab79e0c9b58a586b12546a440a6e256f58d7c0e0fb6d935f3ada');
INSERT INTO public.agent_runtime_checkpoints VALUES (33, 6, '', '\x751f2050a7bbfe6e668007a43fe8aedfaf', '\x751f2050a7bbfb674d8006ea97baa1656a', 2, '\xdddf8b26daa3c7673c28ee95a643cc9355218ba108820f7d03ca6ac6a6115294206e3d7f18899fbf5a952689e68d3d50eca3abe2788a7df2f432efa7973beaefd90e22d92f0cea0923246b1f2afd0d861fe46355de7c9c770117322a28492b4328e712145026a60db1cbe03949f62b7a0d4242a722197f3772e1403a83480fc5351644702ff3c8');
INSERT INTO public.agent_runtime_checkpoints VALUES (34, 6, '', '\x751f2050a7bc09630780088f7b76ef8b6c', '\x751f2050a7bbfe6e668007a43fe8aedfaf', 2, '\x7c795a9ff6c208336b6231dceee60380ecc0d2f3381f1fb8255ca62bad79326688701b613ae84ae90386d3f0e5a59e8e4530c89e007eaddf25b9b11708a13d771ffbe604240e235ed19cb6bc7cc8f7018d84827f5799e95f6e200989378a72e9e040689526f95fdec065e19e8c2656272f9c6b159cd00cb366491adb5e2c5fda028aca566da4c2aff3cc52e0a9bb');
INSERT INTO public.agent_runtime_checkpoints VALUES (35, 9, '', '\x751f2050a7bc356a74bfff693092ce6990', NULL, 1, '\xb4ed77c438b5212c45de5ac72cc7af271b7623d5137f628e7b9f6429a3f8bfac39ed1f809f45b0197ee82f53e8defb1259c18c5fb8eb297ae7cc6ac5c33ad369e7a8c92bf7ee19039f15d36685aa2528d2942a731297649c3e2d667ae4514ff22a1badc9440c77453b6dcd3ba93dee226c3ac25b70ee2dc25033da4ac7e10a');
INSERT INTO public.agent_runtime_checkpoints VALUES (36, 9, '', '\x751f2050a7bc386a1380005be2e704cd59', '\x751f2050a7bc356a74bfff693092ce6990', 1, '\x2fe6a08add7de4c51d1f96fbc34c4615de5d719277007b41ccdc763be1708a3e5808939f9e8a03117037ea685154a9c807fe90c924091c95e27d1afec2e5d66f8fc918997f1d5a7fcfe225209833be25da255ca5a64844f98a3d96216dd47a516014ded5d2f2e8d8c0b175c59d162cfd100632d686973d1f0f2776b0526bd2e82990c1ca66');
INSERT INTO public.agent_runtime_checkpoints VALUES (37, 9, '', '\x751f2050a7bc516bb0800130bbab0ecbb8', '\x751f2050a7bc386a1380005be2e704cd59', 1, '\xe4bb8f8f5004e90de971f6a6f4967d8a239f3744effdf7689e390b5b1a95c3fb6cf7d7891cf659508b17daf56bad84c5d3f60768d2271ed99b115417b573b8892a5719f5c76d7304207652608998fa71aa0bbfbcabb6fbfd8f42dc29458135ed137f62861371e8d3487261cd73edf43586a77b88a545156ded590c4694fc3b495417a2e73c23c4dabbb6846e2460399036711c40599a7311c74ca4f34743ada207e8cfb117b4a1c61ea04d817166b8cf63813249e710005fb9e40e3efd6be0884900e1');
INSERT INTO public.agent_runtime_checkpoints VALUES (38, 9, 'inner:e942696c-dac8-b60e-6216-a8dfd391e079', '\x751f2050a7bc5a61f9bfffa2eb338ea05d', NULL, 1, '\xf2da0f9c9abf09d0dd4a09a42d338088848ab57ae0deba7d89e6f00044cd3fc135ac1bf40dfcfa4056d7f98ae32c5a86e744feb25da1d1e763f85b23ce92ba7e6fcdb8f8494088bd8d3013a5f09fd84ad7eb05f34a1d2227bc10f08781ee863220101544bc0b97212cce8e18765a4ce68ab8d718acd4a5c6e979374a2bd032709defe645150b740be8fb751c740f4b88a69b973777b9fde5ecc7b4cd67101ce7475a00d7d7a61ec0d4029a00168f24bf7e96b10fcdd92d7a827c2a3576c20643e419bb5b0f81d9e31476a257ca');
INSERT INTO public.agent_runtime_checkpoints VALUES (39, 9, 'inner:e942696c-dac8-b60e-6216-a8dfd391e079', '\x751f2050a7bc676dc28000616d0e034e6a', '\x751f2050a7bc5a61f9bfffa2eb338ea05d', 1, '\x02a04122b6e92f110238ea719aeb65eee7290eefcd4d43845fc1c264e44fec46abb0b2a74bdaade7675d42fa9a98d7807c2eadd603794137c11a27aa17aae3d057fa8ba4408a638a3152521fbdef3969a27926c779e86cf232cce0616e230d347f79ca1d5ef046e64cac99724bc1877d81427fc4df60761573ff1d7ed118ccad939a3e7ee3728fbdeb003ff3ca43ba6475802b1b7834f2ce1d1f4cbf126de0b9c7472d56057fd451809e7d37d6d02547017a2223e4369a4559c3ecc51cfc9309860e2318313a79b9712cfee83c4a77bccc19d295c5dca1d8');
INSERT INTO public.agent_runtime_checkpoints VALUES (40, 10, 'agent_runtime.save', '\x751f2050a7bc8262ecbffec486c6e32081', NULL, NULL, '\x9872329038678d842e7ff33bea7fad347a1e2ee589e6dacc88caec0a136cabb1495763552af6423e8643e31278dc512d3e0f1273c7b8951172016a7e0c498d1effdcdd9a4e88a96f3897de98bca2b227764ebed487cd035378002d9cf00994e577de7773aa02b74375e2e41dbf2fdf6b73382a1ab6bc5fd7ff31369bed3a0a62f173604e7cb39c4eca9cc93a');
INSERT INTO public.agent_runtime_checkpoints VALUES (41, 11, '', '\x751f2050a7bc946728bfff9eaf3740189f', NULL, 1, '\x348957a06a16d6fc0a9ebe7d868bc0684d87e40078cac03e703404f72810d15affdddff34cddd48af3b3baf9ddc2d27c4ace4f3dfdc4c0665ef73bed08cf30bcc1fa81ade0ff50e4c5b018ad069280262737b90df6192410dfa2cdda5538d0de99d03df7d8c7415a0de938f5bb6654077cd5e2b20390a23d277fdfccf90d1b92eac5a24b18ef7da77b14da29d4c5e876cff292b251c970c6b98266f031c0109faaab22a90279b4b32b583864f7e9a15fb594');
INSERT INTO public.agent_runtime_checkpoints VALUES (42, 11, '', '\x751f2050a7bc966f1d8000d3d27f0fe509', '\x751f2050a7bc946728bfff9eaf3740189f', 1, '\xb09cd2946b9585a277fa42a04e70071192e85e6f1635856a4b99806f2f3e7d09b0dfc79b88b06f19751579d19e88a0795a6497289fb86afbb561f7a04136ff25f2a7753d7e2be2b6212508f50acdeb8bece0ea744147a11b504b01b4aaab53e9c9757cbb5a2e01350b76fc22ad18a1408efbefc78808de6c7405aa19ef790a8513ec79109e5b38a6791b');
INSERT INTO public.agent_runtime_checkpoints VALUES (43, 11, '', '\x751f2050a7bca062ce80010081e86a792a', '\x751f2050a7bc966f1d8000d3d27f0fe509', 1, '\xdca1896fe58838d657cc462b974fc77829e6a3b6eef0599848dc618e8850bdb47bdfd7cb7143e2fd8438bc20a759168a0902c06f441467cd3afd2f7558b849b4bf3db3cdb73d8506b4e8e967e45c6c095620be18159896941c79d3cfcca52a1c5e6977cb18de4aa1b904bfbec42441291d3546ddc437dfcf7f4615413343206b69ed255173a1dd6dcfe9f6b28bf091cb32bd8e987ddaa45ad14e038774a74ddae0fcbcdba6');
INSERT INTO public.agent_runtime_checkpoints VALUES (44, 11, '', '\x751f2050a7bcae644b8002588d0dd3fc47', '\x751f2050a7bca062ce80010081e86a792a', 1, '\x5cd94cb431cc161cc0b1f4b2f78cc551f48eddb1f75bb647d46eda39b96f7893deca28d1f404a52e9af31362452709ee70512d0a47b139eb878e3a8b4f30bad349108f6a74dd7071bc2a1ddf2dc5998bdf0d9efde85c9ceb499a0ecebdcfe172247b8aef79aab14c85a1d41896d185a2f4cad0cbfa6bd7be138cc22c3cc83240ad6c');
INSERT INTO public.agent_runtime_checkpoints VALUES (45, 11, '', '\x751f2050a7bcb66276800399263630eb92', '\x751f2050a7bcae644b8002588d0dd3fc47', 1, '\x2fb831bf4cc20bd60c748deb819e007bc78bad1df5ef85a2b116357213a3156c2c0108b3f857b692813ff984f2e94496ab2d9f0039f76fbd6078967d9d692768e11c3be3eed4ef7f3fdf61a3c6f5f8b38b867c0903f17e0486f917a8268331b608e6045cef27ead5c6b2e642a9919c332c19eab15d6630484069fa4516e613b0ade124825220874e2a9a37a50e6ee52298af6fa1bd61e5f1d5a288c29f11bf391602436a83bcc105f553406bf4896ac342f05d72833290cc77234a598257');
INSERT INTO public.agent_runtime_encryption VALUES ('\x108e1d919b6b6d0ba4842fed82dfe3477fa789c9c0a7559818958889dab1c2f022ded649a56de77174fe2357c43632dd219de2e88a9cec18fd');
INSERT INTO public.agent_runtime_events VALUES (1, 1, 1, 'running', 1798715298.27879, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 2, 1, 'running', NULL, '\xeadae92c459cf46c88d407c3259c9df5d1b408afaeec81eb97063f61cd118bb89e', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 3, 1, 'completed', NULL, '\xeadae92c459cf46c88d407c3259c9df5d1b408afaeec81eb97063f61cd118bb89e', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 4, 1, 'running', NULL, '\x4b9313c429424d9877fca5d29dce9d1eb7acfacc6bb069aaf83cd4a525b2a9ba20', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 5, 1, 'completed', NULL, '\x4b9313c429424d9877fca5d29dce9d1eb7acfacc6bb069aaf83cd4a525b2a9ba20', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 6, 1, 'completed', 1798715298.363163, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 7, 2, 'running', 1798715298.372971, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (1, 8, 2, 'completed', 1798715298.411624, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (3, 1, 1, 'running', 1798715298.415405, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (3, 2, 1, 'running', NULL, '\xa4500451e6338f873512d23a6ec6ad8b29ca9df2d088441da2e7d182aaa7aa12fd', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (3, 3, 1, 'completed', NULL, '\xa4500451e6338f873512d23a6ec6ad8b29ca9df2d088441da2e7d182aaa7aa12fd', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (3, 4, 1, 'waiting', 1798715298.451343, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (4, 1, 1, 'running', 1798715298.455606, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (4, 2, 1, 'running', NULL, '\xf700e0d663f266110b1d1191eff924389d9529863d74094bf0689c6386890cace2', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (4, 3, 1, 'completed', NULL, '\xf700e0d663f266110b1d1191eff924389d9529863d74094bf0689c6386890cace2', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (4, 4, 1, 'waiting', 1798715298.481818, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (5, 1, 1, 'running', 1798715298.27879, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (5, 2, 1, 'running', NULL, '\xeadae92c459cf46c88d407c3259c9df5d1b408afaeec81eb97063f61cd118bb89e', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (5, 3, 1, 'completed', NULL, '\xeadae92c459cf46c88d407c3259c9df5d1b408afaeec81eb97063f61cd118bb89e', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (5, 4, 1, 'forked', 1798715298.336305, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 1, 1, 'running', 1798715298.539607, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 2, 1, 'completed', NULL, '\x031f5a09217cddcee94d58dd7af99bfae04caefc6446caf054284669a9ecb83a5f', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 3, 1, 'completed', NULL, '\x563483d1fce4a4e69c483ff2c4f9e0805da968bc05cadaa0bf6608e7c899f01ca7', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 4, 1, 'completed', 1798715298.570511, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 5, 2, 'running', 1798715298.574862, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (6, 6, 2, 'completed', 1798715298.597287, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (8, 1, 1, 'queued', 1798715298.600782, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (9, 1, 1, 'running', 1798715298.608664, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (9, 2, 1, 'running', NULL, '\x71d500846329c152398b91aff1018412cc2dbbf6ce353ff5515836ca86358386aa', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (9, 3, 1, 'completed', NULL, '\x71d500846329c152398b91aff1018412cc2dbbf6ce353ff5515836ca86358386aa', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (9, 4, 1, 'waiting', 1798715298.640157, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (11, 1, 1, 'running', 1798715298.64742, NULL, NULL, NULL);
INSERT INTO public.agent_runtime_events VALUES (11, 2, 1, 'running', NULL, '\x4bbf29f05e47968f7735b19fad0b46e2af14519a8eedac232ecdc66aaba7a45556', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (11, 3, 1, 'completed', NULL, '\x4bbf29f05e47968f7735b19fad0b46e2af14519a8eedac232ecdc66aaba7a45556', 1, NULL);
INSERT INTO public.agent_runtime_events VALUES (11, 4, 1, 'running', NULL, '\x94e50566265d3b40ca143e5e94a68532137c0f01dc0e2d937dea338db3c07b969d', 1, NULL);
INSERT INTO public.agent_runtime_format VALUES (1);
INSERT INTO public.agent_runtime_format VALUES (2);
INSERT INTO public.agent_runtime_gates VALUES (1, 3, '\x1153b3101fd9722eff7dfe83335eb6bee59778cc060421d02d', 'approval', true, '\xf62ed556be77f99fca7df39e8e8924fdd8c269c863f9604cf2bb6d950407e05d0f593fa3236329ffbe3ceed0c8dd37cfbca88f7debc3aba4d093f36424a4d1e8b40fa549bb79ddc5c4b513e96e3eb7c0ba5e1b3446d24250c59df32385e768f2c147832686f752fea06a1a1d93f16d901c3651e29817b9bc755c16ed53cba3a0d4665b0ac0cf44ee8a3ba0b9a879dce435680c076c2cbafdaf5d7c99b3e32d5fd3b8c7c528f63ef29e73dd4cd756d7738a502b0de59166bb33104aedac744e4a49897c71f29917639207fdfbee588ef9f6bc14754f3c13a7e30010c744d645ac', NULL, NULL, NULL, 1798715298.447537, NULL);
INSERT INTO public.agent_runtime_gates VALUES (2, 4, '\xc81cdd92712956cc857b72672467f142fb5248f3a6c599da07', 'approval', true, '\x7ffb933add745242f21217bfcdc264c4112a6cdb4f00baee2c0cbd0c1feb46c1a15e0a7c4c36a7984e14f0fc629f77ff43e6e2a2c59f2b549b828c0d726653a0815880d91585bd5b8efe5a17cc1e31064c14388931765573d5edcc8f9b70b22741127696f69cc733d015870dc26865911a109da687e280b51f1a2e37048fbfd042792e277c760297d81d921c5d7e2c51891786d94a02efcea656416dda9665790e5f5e768295afcd095a51b88e3adb74b9c0c561f9e6f55f00519a9efd4c6d4f6cc294e426736425b0536bf4bc44933e0b8a58cd0a6be275d349a8', '\xc6bf70d3682587fedce7ab1daee323a90edf2f51284092026b2d7cc6e0b7d0da17cf5e290460a041f843bd20b232da88be06cb8196ce2e53c0ec9285c02155f1e341defd531372cd80576b6c3aba12296c52a796ae4f97fed00dbedf3e55b677660e18c76f9a3d5995db564350d4ce', 1798715298.495519, NULL, 1798715298.479572, NULL);
INSERT INTO public.agent_runtime_gates VALUES (3, 9, '\x769e0f0e919f316fe99c8e446429b7c4666dc0263aaceed1ea68e3671a654335a4', 'question', true, '\x6b866c6a3f4609efe5119284df69153aeb96ba463adb61454de3f4f9932483eafa73063442ea497ea7c5be5a114bfbb8e1d892fa58a42ab47fe786e55a86b4603e030ccdc6b913309830d2c36766e4b0c7ca760af7', NULL, NULL, NULL, 1798715298.63794, NULL);
INSERT INTO public.agent_runtime_pieces VALUES (1, '\xb242f8c184d8d45f6b11974d3fe9fa17acd78df2584439bd345986320b12562b', NULL, '\x45a20c1b5e850a9d14075ca1878326f04ae26646d30c998b586dceae55ee18b56b064d4730978296b7311d16f942e500486ef6e9c5757879a1d4e5ab4c7822cc41d13a8a2c2e3610d1b1201098f51284ee2e869b75475a81356e9cf5d0b01bc82faed00b');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\xc9a5031341d175e2acce673cd1c3846fdd00c072df5c87e4b5259a688f63b8f6', '\xb242f8c184d8d45f6b11974d3fe9fa17acd78df2584439bd345986320b12562b', '\x57dba74fe69b59af26f7bd0115c803523a46ccf2378fadaa0347f9bc6ee23f2cf3dfe8358e0bb5813ee0ebf1a5e342437009794a64514b713f223564662155b63842eb33a95dc1a40e703b02d36e173eb292c53a7847a79fe2fabcaea0e0daa87d31c79c3ffc7aa98b3c6ad12f15bf76ad36153100368b745450973ec4a867b0c7409b13d2c8a9aeefdea0ea324c0aab132386e94a2cd266991170');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\xdc86ea2b2274d23db4bea7a44e039379b0f9569f789372b7640eb2ea46d815cd', NULL, '\x5a86d5ac716bdffdc35a0614dc1585d61c8d3b4e45bd42d6bc548eeadf0b08907da37030977809d0633f32f31c9dfd2f7ea3132cb4bfbe4573bd9548f829856902a1ee6a54307b5a52');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x5602e3c82a4619108534ac1d662f8e1686334c11055dbc38a6056389a949cfa1', '\xc9a5031341d175e2acce673cd1c3846fdd00c072df5c87e4b5259a688f63b8f6', '\xd374f94972e56e0f3310694e9e297147c29217258e6acbaf622f1b0dde03025dd87c9f7decbaf072e481c411fc42e9d8d274e79a8b13058eac28614266c7ba88532aaa565e01bde3722c823bab26d5bf42077d603f02dbf491ea268c9a72ddeb10d6cdda294efd1ba8c3c6f22f26b30480d846cf038e242e6996d6465d449370aa615d59618ad3e888c58a147c628c72b2e2');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x3b5064bb82bb0bec69e4f06f9afe8bdf27e69a803285708ae8424e00ce6d71f5', '\x5602e3c82a4619108534ac1d662f8e1686334c11055dbc38a6056389a949cfa1', '\xa041b00fb23217a8e7a629168e5e0e928111974fe393a85542aa345141a095fdb45937ee85872c57b30027aaf5708f1433843436d6d679892945d9ecc37562f5ce318817ab50fe97bfc01748ebdfef6d5e5c3248709bb4fa1d9a59b7cc092b531f523f93f8f6d9e7ab4288ebfba514f4582ab269104d0d96f87b4fca10aabbb1dd5e4038348eaef7179dece76bb34ff07c40ee9cfe3b7b80debc69e350d923dc415dc5e6b0588b4e17879ac49a12a0eda8');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x6f4f965e4dc6e61e01cdf2ddfbf7c5bcb3de2d70ad3cedc22e10e93fc6bb068c', '\x3b5064bb82bb0bec69e4f06f9afe8bdf27e69a803285708ae8424e00ce6d71f5', '\xac253d941d015d350989a7e0668f63a5ece92b2c79c556df408c9c93ad7c42607ab62f70288daee3c1454aeb3f139181dd2ad032e72342733a8eb5c885d8a4c692f0a392ed2154546d227ceb7caecd5f0063a041899a130afc71fe5ca76aa507ce580e8cf0063f5f972513a6731ee33ce5c3e5d4fe5a490d7e473259cd1028ef406daf073f994fcae05dd9420e678d00528c11ae1677c973b6ea063f77abba6c5e9a1c434f15d5ae86674b2d16');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x6a724094e518911ba4a506801fe3fb6ff462d0117449deafd5cc42aab57e13fe', '\x6f4f965e4dc6e61e01cdf2ddfbf7c5bcb3de2d70ad3cedc22e10e93fc6bb068c', '\xede690b52b56a95d74e25f8ea098f9093d119507b72ec5e6a4aeaebe3ddc06c6151b1a31add2b558263e73fdb8c262b94e5ee2dbb71c7ef9e79e2526fd1b67163789ec3321c6849fd30f63409d5d49e271dd1203acf7bd093f67ff84ea941584eecaaeba67057f4d736c077827babade3512b73c9761ff8b74a00ff74efaa0ac3279582b77984442617ecd1f0cfb323b79fe71');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x7fbac61181194f85f5bd4cb10b5803f3da6fdac27e4f475ea1c535be1c9ebaf6', '\x6a724094e518911ba4a506801fe3fb6ff462d0117449deafd5cc42aab57e13fe', '\x186bc3080ddfff63cca4478d294667c59945c4413c15e6a69b3fce0a06ba72f2e30006a79551a714a2b401abc93e36f6b760cb601642d52baa69772358364f377a6e31d0b13eaa4e11f098bad3898dfd6982a23cca7db1af03e207baef6fb6445e08924c6b5b7e27bb96');
INSERT INTO public.agent_runtime_pieces VALUES (1, '\x3f85ae2d03dfdf69fc996229b2aa0f832f6a642a0b05c34aacd02cd3d8c03afb', '\x7fbac61181194f85f5bd4cb10b5803f3da6fdac27e4f475ea1c535be1c9ebaf6', '\x8a243192362d27de9269b5b2d008179d008cf91628721b4c4495750f95d9ff42c6dc081dfcadfda7aa6b6d3178951a9c56aa59d28b9d2e0d0badc97647b0f4cd7ad3c80c5efa13f08c6513831853a66b8b803488f42161960f7a350a7b1aaf2438414df62c6a25efd149401169b6c2f9545b709e45793bb0f85954203308122af81dcd38bd9a5d202e4c8a77ae7ccb5c07dfc8375b38e941a4');
INSERT INTO public.agent_runtime_pieces VALUES (3, '\xf611d41f2dff5f4d82ee8baa13a276c68371da7aaa05fa5abbbb2b5e19fc8f26', NULL, '\x98f77717018c16c69528ed1c6729b69e465354f283b15b8cb4fb2d44ea01da86f4b308afd1700f5c2b5a7945d44c59e8499cb9702a52be4572fff8a220afcf4f9591217694d2ccf9c5631867cc7ed3e0f84460b3826a661fea7a4c8d7c154db159974910daeec5');
INSERT INTO public.agent_runtime_pieces VALUES (3, '\x50432dc710024583d1f2481b2380c5d62876f251c940c85bb47896af6648a60e', '\xf611d41f2dff5f4d82ee8baa13a276c68371da7aaa05fa5abbbb2b5e19fc8f26', '\xd3c9f60696c4f91e3cc68ef9687b2910d91feaa766f1743950ee503b484bfa1ae6742a6d9a19b9473c15cba913c3cab3a7c93a12df690666ade08d802d6ab85a74ddad9accf42dba2367ff9da8215218a9b6f6ecd0221ec244b5b9d5650b5baf5985b43e7c3e86463d24689680a86ae061f5a67bdfa71fb075ccc07329169dd248cb90ebaa50c8667b0d8af291d3bc38024e98cf53a896c69cb01d');
INSERT INTO public.agent_runtime_pieces VALUES (3, '\xdc86ea2b2274d23db4bea7a44e039379b0f9569f789372b7640eb2ea46d815cd', NULL, '\x0bf6018f40f9011cf9e52ccdf229e9a9770b2690b2e41e8613f4ea1b95a9c3603e3d34319c1b2be728e73cb4463a040af23da8a39fe10740b5b3eb2c9a154a8bdcbcb9973e57c65f19');
INSERT INTO public.agent_runtime_pieces VALUES (3, '\x092cc4bc2b4ccf3046bdb682c4e5287b5cd6852319ce686048808e6a12e6dc77', '\x50432dc710024583d1f2481b2380c5d62876f251c940c85bb47896af6648a60e', '\x365a0a2f0921e479a5f23811ed08dc9aa755e17882b19e174938c5b19598f1d4796e93bc483f64eab1823e55d011eac8f6fa76ee40e3f17e9ee635b66ea8e6fff87eef3023ee8a4e135d7acf0536128067cd594515a4813690f6341484a072ca8d9fd399d1fd471cb698809d9a9af76ea3a6b79638efd0faa39dc0c85cc7f7c8f2013c9d679a2192f079f1d667e5deff6249');
INSERT INTO public.agent_runtime_pieces VALUES (3, '\xe5e2beb3191ba0562a59a358347bba790680699ad2041a06e498805043852ebe', '\x092cc4bc2b4ccf3046bdb682c4e5287b5cd6852319ce686048808e6a12e6dc77', '\x5ac7bb66d420032179d1fbb835c2b79359625d66ed5f72ef179d90a4e3bb9b44e2846cad8fcbd8babb014123146c4826543992268959491bdf2a5d21fa9203e33797739f437010a7b17b5e5bbbd2223642267e7bfce8412d7079556d3b66e9ec0fd58232bdb667c32ce3b539bab391804f7ccec0cd83ad53a3199dd0ca3419573e4150d46d954d8b177fbc2966270869eb12563f9d6c4d487952ef7219c00e38b2f0b109db0ccb8965a85ce0d6c3e1bfe85713');
INSERT INTO public.agent_runtime_pieces VALUES (4, '\xca1810aeb82bfe3a7f4b6475e301d49c665e16210a790f67bbc60e7418ba66c4', NULL, '\x6c5697031318136c155c86444abcbb91aace23b9b89f653f3032b8c8781a7b6c9adc663d9a78b6578289c2afd071a3882a34f9b7a178136b5bffdc8d5938c0772cc46d6f76055db288fe353ef7cb71edf51183c9c27a5f246f1ce8173c27db9bb5fc73fe0f74c4');
INSERT INTO public.agent_runtime_pieces VALUES (4, '\xdf58ab5fbfed273ea7a74b2aaf05f79c570cef89811e34046de9a1b87e4f6ae0', '\xca1810aeb82bfe3a7f4b6475e301d49c665e16210a790f67bbc60e7418ba66c4', '\x65fcc88eea84c9798a1614c75ef83acfc3ffad28e2817bb57f2846de5c679276a06b550bedd13eddb2d6144c53691d1f8bc0407410210c0d59581518821c032648ba22c9629d52e5b3eb13710bff345a5d72adaa9ee8fc65791a10ec74c0c4c4da050b5618e96a98712826bb2e702adfe3ec5b78f1127925656551dfc3bee7b81dc5840c4eb179b195692d8d753fb603b0cc1a08f2ce9f4693e3c3');
INSERT INTO public.agent_runtime_pieces VALUES (4, '\xdc86ea2b2274d23db4bea7a44e039379b0f9569f789372b7640eb2ea46d815cd', NULL, '\xadfeb27fbe1953d1aec61fa5b700fc46504d4ebb704d01ede42f3ca777b6dd4ee9709343670e148669624173a80b4625a10bd3cc4570fea8e9188cff72a24469165d74b8673c14fe77');
INSERT INTO public.agent_runtime_pieces VALUES (4, '\x68749c6cc77708ad5ed9b34886539de9b3aa50097eb9dcc495d115b91408a574', '\xdf58ab5fbfed273ea7a74b2aaf05f79c570cef89811e34046de9a1b87e4f6ae0', '\xeb68b72abe64673f0db510b69420d6e24c98b3f32a75116bfa03d983530cb0b651601e88cb4796d683af4e095e44a21e005d1b9e7e2be217acbafa81550bb3af72d58c91764ce5272c13c513580aae56bcebdc4cf5c15a258b35fa7c5768bdcfc0f406d69dddc0e6f25fdf8622bfb6d93df38030477ee31ebc3ec2bd58b0e31f3c6a09b2deb9d68c3914c062414ab5150f8a');
INSERT INTO public.agent_runtime_pieces VALUES (4, '\xb777f67049a2a04c98fa547e56cdfa17551965df2816cbe4401a2198d1e81f1c', '\x68749c6cc77708ad5ed9b34886539de9b3aa50097eb9dcc495d115b91408a574', '\x88923b9a58cf70d60499c8be12fc05f8490295cbfcba48afcb5a8b7f74a902e716a6dd5718904e049800aa31f1506fbc4dc5ab6bed7f26fd8de30a964df7fc53cf85a345a99ba5047075b032baf2b4cacf8cdfc83c07ad432532f24c4546f541f578ccd0ec1e1468f68b874ba9355b0b59b7f8a38ebe3994e50ebbbe8bdc75739ba72397b7ccad057fb9b1624d238bf98c6cbbe57d755bf9197bb37fa21a49e6e20f6adbc26bd2fc20ae386d8cddbecaf16e3d');
INSERT INTO public.agent_runtime_pieces VALUES (5, '\x5602e3c82a4619108534ac1d662f8e1686334c11055dbc38a6056389a949cfa1', '\xc9a5031341d175e2acce673cd1c3846fdd00c072df5c87e4b5259a688f63b8f6', '\x1305803989ea99ad030c3b6029d5726665105488f9d510ec28270b3fc01922dbf1da6e372c5cbcbde62ebd356eb50e7a6b64cc3383fea1759c490a5c71c97ce391a780f6ad6e7dc1bd07c4e582a5a642cb68b283e5488e7d53d6e5cfa1fc9a634d5c628187721562885d88c3eecd44dcb9db663128b82e36a559671cdb3cbe94396dc580c00d567cbe043f779223e91628e6');
INSERT INTO public.agent_runtime_pieces VALUES (5, '\xb242f8c184d8d45f6b11974d3fe9fa17acd78df2584439bd345986320b12562b', NULL, '\x9270ebb75b9eb7b61c3a532a5ac4c912e6880b85b10f01e449b52456acb541f87d4884e0d753e01db9b9788e105e0598c45ae753590f85bdbcabdfb9d0fa499a35de8c61afee8db44b7a0c22bfdaeda0dd232bfd1e9a6e76af41758cd2d3d1113d316ee0');
INSERT INTO public.agent_runtime_pieces VALUES (5, '\xc9a5031341d175e2acce673cd1c3846fdd00c072df5c87e4b5259a688f63b8f6', '\xb242f8c184d8d45f6b11974d3fe9fa17acd78df2584439bd345986320b12562b', '\xf365965df71b823d3f9a0f580570aad306b65e3aa9729cb167ecc9ecaa20d7c119494e074368a6122fe903d36c7bbb702b201b90d8bd28c32dd176e922f1535d42ba9ba5aa39ef1cc21c25d0b2b11a718d058d0e92dc8c2436901029fbc775951aba74533873efd57624d2fb05a247de7b7837c79f8b01e08d19de8ec84fd1b8b859067817219c156d2bc81d73528dfe0bf457e09b836af2e959a3');
INSERT INTO public.agent_runtime_pieces VALUES (5, '\xdc86ea2b2274d23db4bea7a44e039379b0f9569f789372b7640eb2ea46d815cd', NULL, '\x7515f8748ebbdaa1f2a55b27d2fbeeb2f04c4898005a946748511f97aaa9d1c93d6b4344e117a87edeba8cb42495619ebc77d8594b1f48aca985cba6d0cbb80ebff9edae5539e52a86');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\xb242f8c184d8d45f6b11974d3fe9fa17acd78df2584439bd345986320b12562b', NULL, '\x955330c43149ab73bda90320adf6f9b27cd04fee0832d005be9223868dfa13291026a0f5c4f755c9d5ecd34ceeffe0702bb3dcd3222b8e4cbef41998a5b64c136762c820df7f97f21ca93bed10496b2f99f4872847b7268929f2ad1223c4be67ed5a114a');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\xb683180206b4837711c755eae0f3b0b2bc7f31fca21d62b1c092fb6d4bc350f3', '\xb242f8c184d8d45f6b11974d3fe9fa17acd78df2584439bd345986320b12562b', '\x2bf678bb7ac814ecec2062e0201ce7a2dd70837849d39f94c996e1c3c6d285a993f4e1aefbf3ac283c28aead4a830764ae6bef3bb4ea38ab7771fe0e772857f098744ea3a006c930472b36b9541c133742b5b79784f28cfe7b354c98eda27f33eb3f379134f4436fddd6fb7dc941c68fe69f2e0db464505a6ae1eac36fde2e1809139932795355e79fbd6cd60666be1540cb789f920307622cb94a');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\xdc86ea2b2274d23db4bea7a44e039379b0f9569f789372b7640eb2ea46d815cd', NULL, '\xe74967182fa738315800ea390e036fa5afe13a6af50f5c00719ce8bd6701a1c09a298d6badbc4dc429f306b96578345a9495e2faf3c3e2067b3d18d267bdfb29b43fa3a9ef901ec647');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\x94f19d92fa4d6d8857c46db05e5677060a6b46117700a0de694be197f1202041', '\xb683180206b4837711c755eae0f3b0b2bc7f31fca21d62b1c092fb6d4bc350f3', '\xe37c923ad02d9537136d99238c1533d9c855dd3240a61c8a50f12d24fc8b93bd8c8725fc1579e96ecf63db079369aac7e1b620feab673618f86789c53dfec9a4792533c15d286252d7ac335567445013e8248ba75deda1439f40d1ef9d0eae84907376953c5851364a27ffde3efb1908cf4513c184932e67233835ed86be9136cdaa43c0a5a10bbbfe68fcf6115a873472a7');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\xac759e620a45d65709b375bbeeb77b5ffb9c72ee1db46ab8970b1b80700e6d9f', '\x94f19d92fa4d6d8857c46db05e5677060a6b46117700a0de694be197f1202041', '\xecc4a9dda0d66f374c775f6f79b200e30a0f861ffb999aed25f4a1aebf4a529ecf21db040fee82169b5ace87450484fab4c642ab3acf27038677324e5d021e2425a14a67a41928db210ce1c2ac031afcc79613e3255d5e02011ff7ed2ecf0633261ef049d40e816d83dbd1871a345c530a201c9e9d3f62c9dd7ea50e4871bbc5578d00803c381fc5c4b492d2d83cc7f42223dca65d92812ec48dd34ee7fc8ad9b1a621e081cd0ffd93c7e159f4604bc507');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\x86f1bc4579dde8faf47ac90aad4ae99ce92a7d9f8c99cdd382258c0dd7a37093', '\xac759e620a45d65709b375bbeeb77b5ffb9c72ee1db46ab8970b1b80700e6d9f', '\xe249075f9fcf51dea2efad7de37e699695b2e0b9ce6423de9a25c6d32c6431b03d35fc6da2573c4359d6f634f77caf7199a70356b4d5b4556ef3bf3f2462d97427220dd5b4da53c54e4fa8a9998e3a7a69400fa5039ddd0043151719860594d61c310e0e49b0c5c282c12742eae5dcf81477a68d466bf532caaad5a88dd49a6d0ac68ba6fd83ce5ec375ca3870b52e15d2a5040968fffc973af7a0e453c25bc969f53698c2bf4c2c4f1e34');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\x9fa1f94caa4c9c4b7ee547bb6202d31401cc9e3f622e4e2f9793a82d7241cc61', '\x86f1bc4579dde8faf47ac90aad4ae99ce92a7d9f8c99cdd382258c0dd7a37093', '\x9223c264346179966181b6b174e2411934240052ed8794f58db6625e7a29d3db64b2ac26a47bae091f46fe28c8164f7db9696543c73439e55637e814f769ea2406e336fff061e449ee1eebe7bbb0484be8f36b75e95c5a8e5f71f9b5406caadd0245ecb6f1f101a70bd26afc0fa4cfd2eb553457dee627cd6e208c85d0ad4fa83207da01730a3b9450c97aa830c3b505c6f532');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\xf663c425f52d66861a3d44e28781b3186cecf6666dddaf92f2324309a7405149', '\x9fa1f94caa4c9c4b7ee547bb6202d31401cc9e3f622e4e2f9793a82d7241cc61', '\x838ef21852c4ec64b9c406ba14d1e10fe7a88c8e24015ad2b9810eefd5c0ba8c891b3d46d6e34093c0a94a9b07caae218a53705927b0c5a6f80634e8253560c9c6bb65e112f8507ca47a07e61f8b1e6a7da1e11af418524951a95ca7a7d33a960bbedfec6f902ad4a696');
INSERT INTO public.agent_runtime_pieces VALUES (6, '\x308118bcc1fbfeb5a444f0b034342a9e6e04b149e7b711e55c70e7b0cbf185bc', '\xf663c425f52d66861a3d44e28781b3186cecf6666dddaf92f2324309a7405149', '\xd625d76883bfe5abf7c2366cf22d15700cd671675a57fd06c9e33ccb5827328befdf676e10804c2a57741161ae6320ebeb47c6232798e42076345b7ec88372355049088268bb05d053c0ecd30502126caa36210dfdbbda5b1b217a917177c46e932ab309d3366ec2f768b90fcef2dd3497d4a56beddfdcdc5ae7f9419be866d01a444aa7c654f3f11796996b38fe2f8e4d294b30e1f240dbfa');
INSERT INTO public.agent_runtime_pieces VALUES (11, '\xf35d816b8b28cbf58d02be7509595cfe08a99d2042d4de0cb598cb7ee01503b2', NULL, '\x1cd64c99690114505f283a50fe38d4f33d4b3df2ece7f32ca7934fb2680487d7ac2c42a74b65d41eacc39ac57c8552936b0c6ea537d3bbb6d9aceeae7b0efd46c97dac16d08e3e30160e014fe4d435b31ce4428e7d0adae54d037147de38ff39c16faceed9ea13');
INSERT INTO public.agent_runtime_pieces VALUES (11, '\xc7f545813e41e6e018bfe2ac979896bc7f1878256f623d5ffffa206d3c59cba1', '\xf35d816b8b28cbf58d02be7509595cfe08a99d2042d4de0cb598cb7ee01503b2', '\xc06999ee032616951263aa98e2a7175ac363ee562e37a453b42a5906458edadac49e05ce1c62327841bca9772d79fa586abfdb2c86ac8d23ef386da4f7f0a4ee11aaeeb49ac517ec1203aef274f2fc08ecfe2c64b2dd48799ffde50eb525fa04d2ae67066804f660de946df394e5a3e785e4d4fcd7ec6a756a3a335fcc876c197b051b913dc6089897c58bf51796fc2dbc84367578ba027e42a2f6');
INSERT INTO public.agent_runtime_pieces VALUES (11, '\xdc86ea2b2274d23db4bea7a44e039379b0f9569f789372b7640eb2ea46d815cd', NULL, '\xc81d65a8a91ffdd949fb58d67d2e0669c155935338e2a4fe0520d8b8cf5d731fce0ae3adf487ea5691bcc59d6fda0faeeaaedd48060539b9e8ca966fd46e560f74997c216643d0b3bf');
INSERT INTO public.agent_runtime_pieces VALUES (11, '\xcc2bf21f78f7536cd9544175b2e40996bde5d43192bc36d83925a6a155c725fc', '\xc7f545813e41e6e018bfe2ac979896bc7f1878256f623d5ffffa206d3c59cba1', '\x931c75704fae16974152ac3fb1314076e57582973f4e811543079f3c3bbcc6eae392e07635359825fdbc7f4d15fe1199aa4cf9c95a20f0b99e05568c3c8e527dd85b20ee0fed187455842b363585ddca3c46a4bad8397f8e9b6539fc42c9e47fd25902da419c0418a35407674456751613da2d651b857e2b3cc56ceab542ac141b319a1a1c1651fdb25ec305af8be79e5b18');
INSERT INTO public.agent_runtime_pieces VALUES (11, '\xe7d89ef81f7a0d3c4c11f2c77a785e709f9c956e8d87cdc9ef6c5bb707903680', '\xcc2bf21f78f7536cd9544175b2e40996bde5d43192bc36d83925a6a155c725fc', '\x59939c163c653dfd2decf1da7d1f57015099bf42cb698916521d4b2b6887f457c5866587522e244f3bbbda1f4db5b886976681ba937f2a7b079052c8bdd7686478de0330e554cb6dcbf4eb9675ac5c621d0696299705c5292b2553d5d1dc43d5c1856903d64bbbddd6bf1644f2ae75918bec4dd3ae696a189fdae8b6a3fd87789dd719a4f7ecbe82febb2542b754b604c386c2c63a9a2c064cec048e00ddd72175256a2f85c89405eb2ceb13bda75a76d1b19d');
INSERT INTO public.agent_runtime_recordings VALUES (6, '\x949f98b7148406b751b9572ad9b2435aced7e9e90e2173f49326ea08fabb09e3188848c372d1560418846eb92e93249ba66fe701adc2d221e26845c2096e04d9293ce889ef2677db51b66a2f129146a9cb40c0b76358f4521b1f7ccb603912d6303e38f8848a409c5dcf8aaf24b1c20bf107bff4792dfb01129366662d8b2cca73735e0fff78ca0f67cd0afbd2ac473d408dda842f81e715a48ac05acf61d5b82eaadf8296a9db31275749805ddee405171b86dbfda35e41033957af1685beec580336642cc63c1a16ec48f855e1e3e4f468922d6962ad8f10b786c68c5dc792959df59829e348d3c384d2c124f87fb0aa857814a3d86c01db484a');
INSERT INTO public.agent_runtime_runs VALUES (3, 'agent', 'waiting', NULL, NULL, 'admin', 1, 1, '1c25d24dd49f471aa67b0166d4c06413', '|1|', 30, false, false, 0, 854, 44, 2, 1798715298.415925, 1798715298.446635, NULL, '\x9593fd798eb90d83753f36ef7b3cca119513c84995b8aeebd64012fe7ca5e0135188693f5e33b5960eb38f', NULL, 0, 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (11, 'agent', 'running', NULL, NULL, 'operator', 1, 1, '9730abd482824597abd1592dc46439c1', '|1|', 0.1, false, false, 0, 854, 44, 2, 1798715298.647864, 1798715298.672228, NULL, NULL, NULL, 0, 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (6, 'agent', 'completed', NULL, 'completed', 'operator', 2, 2, '98f556df787a49f7b281112b40593c77', '|1|', 30, false, false, 0, 870, 5, 1, 1798715298.541301, 1798715298.596091, NULL, '\x2fd0a67aec7747864b9b61d6fb60e9781b1722f9066dcf1d45231903d5195fe10a4f13c0c2469687f7d0f4', '\x151cc9230ecff89fa06034b6d5236602d5a9601957db93a853e8cc086fa7ea2d25ad040c2d19e9b3f434053ea8a0f13aaa4292399d508c1b69458e', 0, 0, 0, NULL, 0, 0, 1770, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (8, 'agent', 'queued', NULL, NULL, 'operator', 1, 0, '57f3ff9b36094bfa8bcd967f7d51fbb5', '|1|', 30, false, true, 0, 0, 0, 0, 1798715298.601287, 1798715298.601289, NULL, NULL, NULL, 0, 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (4, 'agent', 'waiting', NULL, NULL, 'operator', 1, 1, '6edab11842d14be1bb7f7834a3cf568b', '|1|', 30, false, false, 0, 854, 44, 2, 1798715298.456085, 1798715298.478876, NULL, '\x66ff94745fc406b82431ee531e50e25bf22ec599db8dcabe6c1470368265b447b3cf029d8e4eee817fb9c7', NULL, 0, 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (5, 'agent', 'stopped', NULL, NULL, 'operator', 1, 1, '', '', 30, false, false, 0, 0, 0, 0, 1798715298.514327, 1798715298.514327, NULL, '\x2a7809fa2434b09723dfeda97c2a94f14bd9d0cde61a88a33cf92ef4d0a47470e36a7eb3e515c786825be275c91cf44752d4b2547cbb1257142f8664dd808749006a1936dcf427169f46ab9515f8371046', NULL, 0, 0, 0, NULL, 0, 0, 0, 0, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (1, 'agent', 'completed', NULL, NULL, 'operator', 2, 2, '3c7e64df64d64069983916a80806a721', '|1|', 30, false, false, 0, 870, 5, 1, 1798715298.281797, 1798715298.409817, NULL, '\x69e2853dc4355b61089ed26026c50cae3be419fb29d5175bd47c11fd57b472557882f3db46bc2d6dbf3119', '\x3f72e902c5cc3fb49203a0773f0a605419a3f45a8344cfe761c5750a74cbb216ff2a951e20c6cfa0950427b119b814c7bff385d6e5ac8008ff56fd', 0, 0, 0, NULL, 0, 0, 1770, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_runs VALUES (9, 'workflow', 'waiting', NULL, NULL, 'operator', 1, 1, '436ff45c183547a8aea15debe436995d', '|1|', 30, false, false, 0, 0, 0, 0, 1798715298.609132, 1798715298.637234, NULL, '\x722345509738143de451b794ae124ce055ebd343eb55c9423e1cbe9b7ff54703bc8a762adaa5857c90866c', NULL, 0, 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL, false);
INSERT INTO public.agent_runtime_threads VALUES (1, 'completed', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (3, 'waiting', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (4, 'decided', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (5, 'forked', 0, 'fd64cc1a4133478a986b5c1878410cd8');
INSERT INTO public.agent_runtime_threads VALUES (6, 'replayed', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (8, 'queued', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (9, 'workflow', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (10, 'default', 0, NULL);
INSERT INTO public.agent_runtime_threads VALUES (11, 'crashed', 0, NULL);
INSERT INTO public.agent_runtime_turns VALUES (1, 1, 'operator', 'r1', '\xddeb80707d19a2dffb48f49859add37a1de169838761be1eaf491da47b4f07b4cd', '\xa6155d60d7047fca43934da17085b010d492e5d23541fafc494ebb3ef099d7a7eba747eaf7d15399464a7655aafedaa7dd82635a536dabf4699a94602ec7e9badd78c13b06bf0a67f4843b9afbe928ccfa31d72aaed71e6e26d4f4ad29fc0667c802c58307eed704', '\x45852282008416d4a390b4b07bb042ed2ecd2f998b286ea6f7f490db1eb72f8d90f72154e7bf967b13d39d0b1b80e001eba60686f6a785', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (1, 2, 'operator', NULL, '\x2f35704d3dc15109ec95abed76ff131a1a15a4e1a4ad394b1b965dbae74c5c8480', '\xbe1b1da71cd3abd5ea1090b72ca68014743a217f77dcd17535542f9ceaef84572ad1eb7c9dfcb8d514191133cd04c3237dc188203c9219126bbd485cc5742052dac684a6ecd74528429290045defc26e0635b2c3c9d79930c6c5bf8e648a778ec8170a937ccc7e04de3a', '\xd03342a4e04e146cfe679ebab688e9ae70ffd573d128201aa997549687b90140a7614fe4176dbc044e1ef3348feab5c9fcce7512278373', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (3, 1, 'admin', NULL, '\xe98621829de86475c756f53cc63f9a57fed03406c5b8d6524d95326938ea9b1017', '\xe05967f42d9ecac53e1d05d2bd3b3b81210e62f7624eeea1dbf8dc0a7cf11e2a4c29d0da983a6094e27e45c909ad818f951bb291b9d4346b7f2f077135646b460699bd3555493a071d81aa1dc541667fd3cc5a2f34126982782834a8a661c812d8f4b3e5be2b29743b51', '\xc3fddeac9f1ec5e05ee7855d0f56f0acef8ddf533d68413ce5289466de29a12bf89c7aff83151f3b7b097b', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (4, 1, 'operator', NULL, '\xe98621829de86475c756f53cc63f9a57fed03406c5b8d6524d95326938ea9b1017', '\x2c51b857f7f43f498e1891519b1679299ace6634be95341f62c2b052a5839bb5206d9fe356370f316a08e9ca3c7f51030fd54ca704f567d638032e4a2028f9bcdf47f0dca60ace50cc68972a54e940f3b836708b6489d05f0c9fa56b055d53f3c77fece4afd7099a1113', '\x6d82d2483f40efc8a9d09333fb51ecd389ca78fc8c7e115243eed8f230793e8f7ff88721335d6c1d50a577', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (5, 1, 'operator', 'r1', '\xddeb80707d19a2dffb48f49859add37a1de169838761be1eaf491da47b4f07b4cd', '\xff77ec704ba4d575e427080890b0be7343dc7bf47d8dc9098650c3c1a71311f91eb801a4dde4839a8341c47a186b7011a642b1ab419e900312d39934601c00896773b7e3a56426072b95a651d8bfcc1910fcbd7e7b2ed44696deba16037cca272c8e9fba20f84c7d', '\x1bd3f6ad977d497bb7aad599c92f56047a98868d244c8d0f827de6ef65556714c8220904cd92c1518c356e17af85ebcb397804f41d8b77', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (6, 1, 'operator', NULL, '\x89c3f7e95a33f73ce2523f75637a533345ec003762a1559682f99a26f2ed30bebf', '\x8babd923ff1c415f1b44fc9d8a36e6d8ec272505f4c366becc7e79b659f4b552904bd25708c6fca8ce913ef114a039cf3774717bd784fd92d89ecda4c5d8e24144474c4c0f49fd7a1294ce14b22acf8eda1ce12dbef43bcbdfa9059a958391a152f29b97c08bcab5', '\x6cf30d5d9bb103a9ef6bae402a844e35ce74882299dbcb61538d6ead824219a6ae01fbacb470d45cea7e7637c9aed6431576eae21ee5d8', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (6, 2, 'operator', NULL, '\x34ff51fcdae9dcadeee63c47a86d8ce81716ad537e8168f475654a85b2863b9c14', '\x2e4d172901e012bf2d533aa820a5a03cfb3c140cc95e6863e24795b6dc3cfdd06a444753b7b7de9af8e5e2020eceab1642941c34667145ee9f9fe36e4dce60a15941b14a33e678ce7ed22bfc8d21bc28f54fd2f15b7475e73e8a652ebae8a9e17250a885b1ef31b41242', '\x23b70f8c23e093dedda15a7280798fc56ccf697bced4d8d3f45b755acb0c0228c689d5757f4fe58d22853103d97785aa4ed889b5899680', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (8, 1, 'operator', '9b8bbccaeccb441c979a4da8943bf17f', '\x3dd4d63b3135b3fac7065ba8a74c8a9760223abf022f931897d5894a863ea18bf7', '\x09647c2e162777ad551b34962586969a7ec0b97970ac3d76abc13176490bd76e368ce6b9da0c340cf2e240ed7fc6c60bf428a3ecb6eab8e23cbaf0516837b393db96ecccf6c682cb5e22a5a3942533bb3a9c2f8b91f82fe8c5703656b200a03e6a78ed2371d09c2e1b', '\x2997130f9b51992201f58fe062f9fab34cebe1c262b768db933c63c748ee6daced9e1dec0c69f1a323ffba', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (9, 1, 'operator', NULL, '\x9c104be771d3ec75b9a8dd78abd07d45c6610398363ffd37f682662f642637a3b2', '\xdac9ac3922a1ba50d125055135c0b83faaf4e26c8db15f309685dc026383e9130938c0f2b3c53ea3027179acff6675a71f83', '\xa353fd186a5d3b2bd7b0806a20ffa686f4e2ffed191247f99483fd52f7132d5a69768370c6a4668375b18f', NULL, NULL);
INSERT INTO public.agent_runtime_turns VALUES (11, 1, 'operator', NULL, '\x9b0a7a9cc2501a30116a79c79a1fc225982325555e0c69566af092f5cf0ead856e', '\x9ab67b4ca97812fe111f5a9475eca54cbc5b8548d28dddbaf80a100ec2d01a78e261bd04b8805e65f3104f22e61ac6646a3900bceb2825a08fb891b65f50802a21d36e77fc3cf2a2f3bf0d099916779deeac6ecc060242f3730ffb66a854cf276b43e70edd8d8b5b26bb', '\x3f9ee29e4a0bb9be68f199241450bb58285ec52f8fd5ed83b2dcf2699ad01438019d4f19325f0ada7dc884', NULL, NULL);
INSERT INTO public.agent_runtime_writes VALUES (1, 1, '', '\x751f2050a7b92c6be6bfffc8b864987993', '\x2f3efeb3ff818edf3c7267d0f6d00133c030809f19f35b43293f3dd2eada899ce0414d177f299c45f7aee2f546d5c437efad00a4f0a3ceb683a6f0b9f6f97bc2c90b9c382ee8dfb9aed99b303de7c25c9c69ecbdfbd9636a8eb06ff56c2845905f397d867bd787e32c8ed5a2bf819e80a24f7847e71b724ad95144559fcc5f193c30cfddae56ed1a96ff13');
INSERT INTO public.agent_runtime_writes VALUES (2, 1, '', '\x751f2050a7b93c6f7980007d10931b8759', '\x30d5751a35d9d80125a18d2a46d69aeb79004e08734377b500237c8673fd6106546a6c91f31d9529389b5b8fc37346f2ee8275429a633a71d9d54159aa5975996037cb1942db92eaf14c7d4dba7b7e4111c4cf311468d85c736ab8c62e8c2ca13aec397fcca51e9ff6b3450434f616784c46bf24de9aa3689c66');
INSERT INTO public.agent_runtime_writes VALUES (3, 1, '', '\x751f2050a7b962691a8001fde369fad5ce', '\xc810c2787b667d8c293f4f1f1900b18b6576239716b2d8b89887ee1b72183eb1cec4700fb25013d03a5ac3d173b40b9475a9f9df26f4f333ec65438a1cd4f452279982314b9968d4c6c70f7fc57707e049e1b09df6600c');
INSERT INTO public.agent_runtime_writes VALUES (4, 1, '', '\x751f2050a7b9946efb8002b5d3b7b21d94', '\xeddec80be12d62f3739e597c8cf5834cab305c5f62c439bf429ce0abe897439a9f5a1c2c03226b7fbeb28208a27afe4d68119c01e269c8f0001549a125bc87fdd570a412ef1fa3bc8d2e49424cf9a3e04d8af01195b74da5d78246166b79775052209742349366678c3956686be0e93895170d82072218f0e30abd5d2e18e30ebd233ea6cea78e4fe5394b60cb898f390a80006e3dd56760a0b95bdb733d979577c3d84b040152ed10d24e92b95ca196ac99de4e083a2d8526546402b0fb41856364415ff1a19aa2fbd55a18eb5c741dd3ea531fcd77c8a6');
INSERT INTO public.agent_runtime_writes VALUES (5, 1, '', '\x751f2050a7b99f6b488003cee1309334f6', '\x77be9a00cd2f48a550e7d2ce50c37ce5089e3afe09822ce99d8a7b93487ee4ac41e528a28f341b778e9d77777bd77019a3b9d8edaa3093a0d737672a30e1ad5982074387a8349b247230348a60d7432e6bfede1922fb8b5693e896b1d468ba6e95bf2e7fff6714a862ecda5a6d7f468500cfa93e118b4635c2ca856d4fcd75376fd7cbf28cc138e94e72d6dc7e8e0333ecb899c2fe0316e069bb83469bade4af6464fa02cc2e790c09439e3acbdafaeaa8e74c3992b6632d99a9ba6b98c5bdcf57a695f13717692648');
INSERT INTO public.agent_runtime_writes VALUES (6, 1, '', '\x751f2050a7b9be6cf58004837ee2250557', '\x9035d474eaa9e4b592ec2442947b8927398992c1926eb234f31f7e0ac8cd4e4bb207b706bf242cd4e29aaf90c38bcc53e0723f5ca9e0f315d054f4ba26f4b4f6c0cc9d4d7be5cea9930969210bd6e47cec481aa0bd6168c89b604cdbab181c3aafb70d65d327a1a5eef3ad6c5733e423edda79007c64eef4121cbe6f6bd5aef9c049e4a0209b5fee936b5928e5721c334a233d5a006f6109fe552ecd46efffd1cf8364e11ec79e56');
INSERT INTO public.agent_runtime_writes VALUES (7, 1, '', '\x751f2050a7ba3262908006263cdc1aa00a', '\xe1f1baa678246c07a3eead3b3db01f3469076d48d914270fd90f689b06d7075457404a2b7b622f6eda37b8cca284c35e82582a0abdd87357f720d14584c83d1afbdd84f6c605df9cba69befa622803f74af0dfa403d6b0088d80f2aba371db4b1c24');
INSERT INTO public.agent_runtime_writes VALUES (8, 1, '', '\x751f2050a7ba376ccc80074ee9bbe839b2', '\x2b774e2e6dab458d6250d6e4e316d2336ceea635860bf71f968165b5a72f6f4371fad3873d0d3cfa78ce4766ff131d46d3222e11edaf1bbb2a42632815d1498c25584b12f7425591a3eae984b314b8c8888d36bb22');
INSERT INTO public.agent_runtime_writes VALUES (9, 3, '', '\x751f2050a7ba5e6276bfff73e08b202411', '\x61f81100f869d6527bd372c9e4e77c1cc4509aec7cbd526b1248c573a331482416b38b0b54aecbc56d4537134e1c115b3b0622ad5566ea07cce8e10cb52b9f32b5c5bd47bc2e40660c5ce48c105c8e5997e563090bf4578238f9266b86b2527eaa42423b02e2681310ecba8e1407d394c8a2643855475c4fe62833eb411d48bca1ded2cbbc723861806e779f3b');
INSERT INTO public.agent_runtime_writes VALUES (10, 3, '', '\x751f2050a7ba61617580001ce8f2a66156', '\x20121a1193847fc4259ef072f0aa44a12e7ecdd58f3e090d9976c6e8545a21e2668aeb70a0fb86939792b73507bb7b00c16f40e49bab356be6619b7758a3bcfb15f3a0cc3b06a8d162eb90fd9379642856a4917dd95e27ae21064a61650916bc3844453ca9be2eb5ab45408deb5e76bd95c5a2a94bc21dbab216');
INSERT INTO public.agent_runtime_writes VALUES (11, 3, '', '\x751f2050a7ba696f2f800143f77b7a0d77', '\x8c81eadf362175c14054935332ee5a235b9b214f0641a33402fd529cc90035d3f7da8726c8b549e6352247b1c6599101ddeb1384cc354e2655cf7d280dde74e7cd1d980128bacb8d6e41f02a3a28811a410bd71d727c29');
INSERT INTO public.agent_runtime_writes VALUES (12, 3, '', '\x751f2050a7ba7868328002a7a019b114f9', '\x3cb2b418514cb7dfd81118e3c1d32b36adf77fb2b43d593e9d775ddfbfb7507b32e3c42be36ba6b8b63996f54d333ae4e8ee760c2493b6eb1eb56f434e28d246d3a7b24fbe66d43ff04779573e97c51d21fe8b2e24bf09c23c07add5a558095098c83bb4313651c08e2db2fdc1ee022a1f057c2c85669ad317abf5f87189e959e7f788b6a64c69a8409fb6bab5700806a2aecb8be3f1e73d0ab6e9cd96041a23f7e80992f0fe41ecd8053c2d8b4942bdf6f64149d446f82c64b0ef7e3edc1625ae4ddafd8470d871165ce03dd310e77573d1289ae50eef2ba8e1');
INSERT INTO public.agent_runtime_writes VALUES (13, 3, '', '\x751f2050a7ba80603e800378837e60f09b', '\xaf5a86c5cc1757ead80c076a699c27d65197ed38e0010a2765f7fcfced0864c41f53f740069359a24a584f854bbf20b060b81dd04e65c4adeeabc0328a47534866f062c29f3d0d3ba9ddb429739c4f4d49b57526ff9d29aedfe5cb6049cecc0782d88f9adee375f48179f42ff136271ea0833a918addf5e157175f3cabc1e0fdbc9124a86cd7dfaec5b42db2beeab9e5507d9ace71f6e874e826f84bfd6c6d4f34ba5e7ba2638ec24d7643b92f05316f07a7fc0da072278ba5a630595888dbc701f511ce4124bef1d1b0c33e774ff5c94c1259b6e747bb9a5b7b05be909d7f68cae9662b22886655bd61dc01101f5eddbc1af284bb37934c3e4f1e8e568438a7f2761377abe38b62670af6a5d8c02b62e8dc70');
INSERT INTO public.agent_runtime_writes VALUES (14, 4, '', '\x751f2050a7babf6f8dbfff583c87e3efbc', '\x95a07879237bdd3aa8e825159647796cca24b06b59368c18a42ceca75e5b77840ffec91ffa115fbab9f9cdc8c672f07309a41db9f0d42d82034894bb7f8c9cfd3f4ce30c8e22a7b574b7f380d1135fd0dbfc0f6091769250ddd748aeba94d08ecdf9745a5383ceb76b8318e96342cc3aeef316a5a3dd92b92355c40b51ebd2bbf2cb848436a521ee48c5c51900');
INSERT INTO public.agent_runtime_writes VALUES (15, 4, '', '\x751f2050a7bac2681f80000e03c5e8c9be', '\x1d9f7675ca7eb007ebd20a31c0a211190c0ad6c842b6fa8b7f814a7d3a74d583c7b078be1ceb621277b9e4eb9b7a00d0f4231885432ab96c52ba6acc0dc2e0512e103891e20baa495f6c7c77f8e051cb63b36829ce379ca9f9a1cc8324a6f3792dd94a68eca2f4fa02bec82234bcdee857715cebc91398433bb3');
INSERT INTO public.agent_runtime_writes VALUES (16, 4, '', '\x751f2050a7bacc61438001972380d245a3', '\xfb17fd1243d18006b1535a8aa7545812aef178066346f3a038f84efe8ed2582a935b03bb693a8d784630314a16ccf48228048eef0defcae20a5802b9988ef6804fc55ef36fec69b7050760e50473621b58bcb5c5f75efa');
INSERT INTO public.agent_runtime_writes VALUES (17, 4, '', '\x751f2050a7bad9671f8002874912d83b42', '\x33ab24a3fbcb25c47774f7cbca48521740c366d4dc977e3b90df13c8452583f5e800dd5de5cfb891f77134e53450c99b91b721b08ee8244b9a2e8e8021770399d63d8776838ef48e578dd271fd4a9b18ff4648e06cab336076a569160e905b468fd2f02370dc7df291945d29970430d33acfdefa17199da98a74513fd70e75da62aa9cdba2ef2c7224b5c4a12a60800990795b22ece2b199b0b64bc2e12052da9b94642b61dd9bcdbd529c6cd973479b3f2bf2ec5f613ea1554749c10d3d804927e54a505f79b7c0871a5baabd1a9536ed7dd91f05999089');
INSERT INTO public.agent_runtime_writes VALUES (18, 4, '', '\x751f2050a7bae069d18003e0fbc39f206d', '\xa49a2cede94b75a99f1c77baa686142b90805329a168fd1a277e87287ee49c60926e413ac9c952887f7fe56c64c294c4a84b3307ecd24eac31ce73b4a2d114a8a84fb7eb97d3a164bb8e124fc03e2bde7f2d3d6ce2a0ee7cb444cc90f205e02755042650bb6a167dea199e835e284e79106236a6d656ebbc326fcbad9d4d6bc5a556825a1944822c050251e81a16d0d774b49637cd4afebd481ea9fb1347adbb2403661817aa4a0c70245604972b3e26ea4b011c91318cebf8fb0148ea7dbaff79fd244b294a1443fb734245a9896cad80a75d3db6e9cbbf01344483c019de71953e64befd64d4a0a9e3c396b39f00a1615b43003112281809fe9286b776f3623a7533b1a491b60a076aaa87aac43684c27278');
INSERT INTO public.agent_runtime_writes VALUES (19, 5, '', '\x751f2050a7b92c6be6bfffc8b864987993', '\x65fad5b7247c8f47f37449c601edc44639d3a1569e7a7feb786dcc2dfeb1099adcb0dc0387f2367066b19f8ba3b4c92736fe80e6c51c830daca3935c8d2a5ea2f41d7003bde83efd6172470858acc9259ac494f9a0accd243c77f3b2f90ee4c98d54e573a965219f3722287ec0ec5a53045f7b95c59326ea492634d7ba4585425fa8c08b562f532cec85c5');
INSERT INTO public.agent_runtime_writes VALUES (20, 5, '', '\x751f2050a7b93c6f7980007d10931b8759', '\x1101926c46ab4f0d029980b51a6d181097760be9300511b7afe7a5d51c6965420fc1ab5545f0f8c5a75f1e3c5fe57c8ffa731d71327891762fec555b4c0355120b1892ddf31dde847fe7d0984387aef8289a5e50ffba055ad5195b3d713cbf24c18dabaa9fd21c539bebd37f816b4fefeb6a738f88941fa3150f');
INSERT INTO public.agent_runtime_writes VALUES (21, 5, '', '\x751f2050a7b962691a8001fde369fad5ce', '\xd089aabbb19bf576ab3bdfc5cc132013068c3064c28ab2f78945c8f144fe5839452795bf46f510214c00f780e4d798a57863b294c83e1bfda0767054cb9bbfaa986854e96c1b3b3bf6574248fad52fc787abe34befe9cf');
INSERT INTO public.agent_runtime_writes VALUES (22, 6, '', '\x751f2050a7bb966fddbfff3bdd09e7f9de', '\x51f33501ae1d46bc40941c674805bf425107bb79a9426e159c26d8f5e345bf93bc6f5fa336d42b09ca72f01a61b484dde4b4958213eaa20bf0ddde5445729d11eb80c331b7ad903b9bbad1d1869a42af225d3d15185114243ed14b7208fcd4707a5298833ea97afa23d750aa0978798b4572ed1eb527073557cd89f778eca360800d4334f53c2951ec6236');
INSERT INTO public.agent_runtime_writes VALUES (23, 6, '', '\x751f2050a7bb9a60f78000dd2cdf4b824d', '\x748679d0f8c4270779e1fd0ff53cc15f6846b4aad70a89dcd4375b8c6907fff25ce755ff483060b508d733d97669cc5b2325e866c9ca50095cf8fa4e984cfa3a358b2959b9c7949a027309d38aedce6f5c200577c518e01203938006ce5e53167ad223ed57b50022e6d8e5be9b78d95ea1fc923ffb1b5128ef');
INSERT INTO public.agent_runtime_writes VALUES (24, 6, '', '\x751f2050a7bba26b4880014c388b771576', '\xb58b75fa94a6080310f56cfb6fa74f4d77553e08107ae266b01851f21de5089371a9f36184a431faea74ae5484e77e3326f9c5ce4db7cbd29b96c5be02f7aa6821181cff7a09026514e0a3ccff4a3923e8bd773e7e06cc');
INSERT INTO public.agent_runtime_writes VALUES (25, 6, '', '\x751f2050a7bbad6df68002885573074cce', '\x10e11a13243f2fe39f900045f2e8d984458cd7032f0ece49f19add37818097302bbc6b27924bb184be9268f1ee4ef313d71e615df42ded987e2ede3d416436e4e5b96908eb412cb47403044dc258f7db7697e7cc79000558f876360ef422a96548ed5b3a106506d86853c44d318d1b33a129dbe6b0663c65886fdbaccbb39e58603ffdd5a05bdae46fbc4d11cd1321454c746bc87dac621fcbf2789f1cf4f0278314969075d26e888bf0736f363272cb539792b5da623597d9e6c3f04defa6b128de7baa28b2608821d1b1d7914e2ae6d81ef6a5e1f7367a');
INSERT INTO public.agent_runtime_writes VALUES (26, 6, '', '\x751f2050a7bbb563d580038ce0e667576f', '\x8c92e51ddea86a822b019c761672d7c450f770c43c38714022822ee3b2af735aa93d61a52b1648b56e11341438d0f99afb279739640be6224ec9e0e68761c27facadb3d3d4d9c8fec04f75d8751b419625d73de83d52736f63832d3b8b01793ef59c858288481e5198bd8ce00509dbf22d5692cd11e511e107f26febfd2d9445f7cab2285da8eb32ab79f89280578818a08478e08f5127ed359399d682e367d095e58787dd2d93ae08087cd6fb91865b12c4190db70af8e632e4cc30652d2fdc0371b4fc20cc92645b');
INSERT INTO public.agent_runtime_writes VALUES (27, 6, '', '\x751f2050a7bbc06954800441b512f3d0e8', '\x9b00cc91221baf34973d8c344e3469a9666a7931a3352e07dfdc539f62b8e7f0c8807b234f517dcc0b6dfd3f91c2dcb8daed04e3c32477cc3a834592f083eb3abb979c1121c2de44eb5294dc0133f5dce88546339f485f42c98bf36c26de0dcf414fc267c92707e0ab90851d4d768dfb085011d54a113061de3e1092e663642037b2a30cfcaa877e1beb37e6d9fa39cc82e2d1a16aaecc45899df056784fd2ca97cd1d5a19f90e55');
INSERT INTO public.agent_runtime_writes VALUES (28, 6, '', '\x751f2050a7bbfb674d8006ea97baa1656a', '\xb8614a5f112167b6ee0b22a5c40a403aaee55b19deac04e7837c680c1743cc492c25de2c517a6b7450d78e6a1bafcaef1819496166abc7a8e60e31081bd675dba1c351e3b14698b793f94e6234338e1dfaa1a4fc73eed35e600dc4d908ad9f4a23f1');
INSERT INTO public.agent_runtime_writes VALUES (29, 6, '', '\x751f2050a7bbfe6e668007a43fe8aedfaf', '\x8e248648c83fe29e97bcdb23efd2e88df4979060a2e01d1fb61dbf058428f34a4f6385612b7d8a3af3106dd0d3f8a5f1bca270093dfcedf0be6ea3fe6a72abf0082f25f67092ab017f57e89033323d23016c8ba019');
INSERT INTO public.agent_runtime_writes VALUES (30, 9, '', '\x751f2050a7bc356a74bfff693092ce6990', '\x5e4e4261e72fafedf4154adf5345cddd7cb50a906250987745d9f7d02e3848f46213e7cd578c3ce189b73f543f3e5bdebfc080a0ff04e60828f2c1b584e07447099e36726f38d4e3e9106708c9185df3b0f3896baa4086827190eefd517c80b3044a');
INSERT INTO public.agent_runtime_writes VALUES (31, 9, '', '\x751f2050a7bc386a1380005be2e704cd59', '\x4dda852c469cd399130f056ae700951174654fb0c5c698b980e12308296223063249d0112621ebcb9cfff59a481c3b576f7d3a9491ca9a4ee34548700ee72f228e6d2afe1893317d09b28dcf0064c30854975cffb289066242f3c4f867284a0415606f2cc71e832d227cd06952841511b2963469a482b5f2ab93c9a39352f00d8395516eb1b80ad9690f4cb536');
INSERT INTO public.agent_runtime_writes VALUES (32, 9, 'inner:e942696c-dac8-b60e-6216-a8dfd391e079', '\x751f2050a7bc5a61f9bfffa2eb338ea05d', '\x0137e13b777bc9a4253e761e6b72e55e2f6a3221aaec3d3a4f818be2c86986f8803d06221459471eb64a915d6812638f51b202539b290bebd5fd644642e57149412cf22c69886dd4bb9ff23b3d143e7f0af6ffb9fddadadb2b203611b4d0f5c5997e13552381748710eee093fc304f61e66f94eb8c2be3eb78d76f6e4383d6fb1ee24674b67148a956ca9f0f71a5bdb3c5590f');
INSERT INTO public.agent_runtime_writes VALUES (33, 9, 'inner:e942696c-dac8-b60e-6216-a8dfd391e079', '\x751f2050a7bc676dc28000616d0e034e6a', '\xab62432c93ad79948b8d33761204c28c33cf70c28f7d25411d09276f5a562fe61281eead9bbd0ee753b705102b40202b92267416f819ef57385833af267b1e16be29adcc9ffdb1f860af5281e536ed36cfecbe300a926831fbe695e242ef1958fe1713f3e1cd9529eac2f813a24b3e0cb51bea144bcc10d2ed344d980b5be2b834c2d3ee2e46a6ca5d85bf2f199ac563a6a088bd89ffe493f9048656134fe7949dce67989c45b0d0f0');
INSERT INTO public.agent_runtime_writes VALUES (34, 9, '', '\x751f2050a7bc516bb0800130bbab0ecbb8', '\xf4f86bdcea2983fb43f814c285f84ebc53f0f179a4d59efaf9b2e9dc9014366df4af0390617528a3a917b4e067bef4f4d9a04e06a1a1cbfc768ef6e522d5bed0e76f0183f44c7cbe711eb9fb73e4840c7f1816efc28c8b6cd4e3a39f9f3ca0946a44783a631911992e6a040e0df7d090da6d54b33bca03e0e1334ddbb95b0c6d82ebeb10a4b11f6ca802e6505da9c014d58134307bc3bdb91563b4813b352d4095f27527f21b');
INSERT INTO public.agent_runtime_writes VALUES (35, 11, '', '\x751f2050a7bc946728bfff9eaf3740189f', '\x5b082666e98f282d016552d0ff913aaefac55df403f82e1684fd499af482ee82a081365388abaa61f4c6e09d27995bcd81aba82342b4678a91abb692c51de16a00c169567531101e583a69d49a43e70ce31815ec67aa4d6739ef241c520261e4e34cd5684ac970508b8db9a577b00f9a14efffab176ee4953f0d9f78ba6b745da736b16cef93f591b287de0049');
INSERT INTO public.agent_runtime_writes VALUES (36, 11, '', '\x751f2050a7bc966f1d8000d3d27f0fe509', '\xf5040cf85bb0e2da7bf3f916f8555e5d66095739582f8c93afaacfbecb6dc4d7f3d247050e553fa5bac9022f878ad035aaa1bd0c4b482c28cb9d508b4ea69df3b15d962a76a6c6bb935ff90b2ec5120f5c6f4abfe5c1dc1517068ec29432182ee1fc5e1f3aaa17d79fc12bc4c580724b3c73254161a434814cc7');
INSERT INTO public.agent_runtime_writes VALUES (37, 11, '', '\x751f2050a7bca062ce80010081e86a792a', '\x4fda3c1c7110937e40cdbccee71b6d40e4e35cb1bd239e9313bf5c8cc560ba5fe0a288395affc94ba37d2953ec006882bc53c47431586ca80174b00cfd20642ce53f8651e65e104897a9e6ea40a3ac0d45cd7d5b6e185c');
INSERT INTO public.agent_runtime_writes VALUES (38, 11, '', '\x751f2050a7bcae644b8002588d0dd3fc47', '\xa299e868065b8f57a1fffa9ee8e0e05baae62f7fe97eea0ee0de875742c248c3126dba619eba7d886493648048246442a452d81a3de1f65b9df1e1ff21de5e5a456a82e2eea5786e3151b6a69578dfe428cfc78941f4c891214cf1e966208df37119b836cb325b933a52ae08987e9fcd5aee06c92d7556619f9f6bd76c4f546428b6f11b5aed4f700c72e6761bee58a4f2315185876e0cb0e1cfbaa832fb7510b1e6ae6d51264cfef23a069d74c162a613406add26d9194426285ce787b1ea1cfd77c0d87ab6b6fc647d6050a4c99bee8167b87c9cddcdee2a0e');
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
